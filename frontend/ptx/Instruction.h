// What the tables of PTX instructions work with.
#pragma once

#include "frontend/builtins/Call.h"
#include "frontend/ptx/Syntax.h"

namespace gpuproof::frontend::ptx {

class Registers;

/// One instruction that is being lowered. An operand that cannot be read or written is reported as
/// unsupported on the spot.
struct Step : Statement {
  Builder &b;
  Registers &registers;

  /// A register, cut or extended to the width, or a number. Width 0 takes it as it is.
  ValueId read(llvm::StringRef operand, unsigned width = 0) const;
  ValueId read(size_t index, unsigned width = 0) const { return read(operands[index], width); }
  /// The value is cut or extended to the register's width.
  void write(llvm::StringRef operand, ValueId value, bool isSigned = false) const;
  /// Writes the first operand, and gives true.
  bool give(ValueId value, bool isSigned = false) const;
  /// 0 for the sink `_`.
  unsigned widthOf(llvm::StringRef operand) const;
  /// The pointer of an operand such as `[a + 4]`.
  ValueId address(size_t index, bool isShared) const;
  /// Likewise, in the one state space that the modifiers name.
  ValueId address(size_t index) const;
  /// The carry of the instruction just before this one, if that was an addition which gave one.
  std::optional<ValueId> carry() const;
  void setCarry(ValueId carry) const;
  void refuse() const;
};

/// A row in a table of instructions. `lower` gives false, having emitted no effect, for a form that
/// is not modelled.
struct Instruction {
  std::string_view name;
  unsigned fewestOperands;
  unsigned mostOperands;
  bool (*lower)(const Step &);
};

template <size_t N>
bool lowerByTable(const std::array<Instruction, N> &table, llvm::StringRef name, const Step &step) {
  const Instruction *row = findRow(table, name);
  return row != nullptr && step.operands.size() >= row->fewestOperands &&
         step.operands.size() <= row->mostOperands && row->lower(step);
}

/// Instructions that touch only the thread's registers.
bool lowerArithmetic(const Step &step);
/// Loads, stores, atomics and fences.
bool lowerMemory(const Step &step);
/// Barriers, and what the lanes of a warp do together.
bool lowerBarriers(const Step &step);
/// Asynchronous copies and mbarriers.
bool lowerCopies(const Step &step);

} // namespace gpuproof::frontend::ptx
