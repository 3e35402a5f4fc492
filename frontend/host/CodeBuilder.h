// Appends instructions to the code of a host function.
#pragma once

#include "host/Code.h"

namespace gpuproof::frontend {

class CodeBuilder {
public:
  using Register = host::Register;
  using Label = host::Label;

  /// `width` is that of the result, if there is one.
  Register emit(host::Operation operation, unsigned width = 0);
  unsigned widthOf(Register value) const { return widths[ir::indexOf(value)]; }

  Register constant(unsigned width, uint64_t bits);
  Register lost(unsigned width, ir::Loss::Cause cause = ir::Loss::Cause::UnreadCode);
  Register binary(ir::Opcode opcode, Register a, Register b,
                  bool isSignedOverflowUndefined = false);
  Register math(ir::MathFunction function, unsigned width, llvm::ArrayRef<Register> operands);
  Register negation(Register condition) {
    return binary(ir::Opcode::Xor, condition, constant(1, 1));
  }
  Register isNonZero(Register value);
  Register resize(Register value, unsigned width, bool isSigned = false);
  Register offset(Register pointer, int64_t bytes);
  Register load(Register address, unsigned width);
  void store(Register address, Register value) { emit(host::op::Store{address, value}); }

  host::SlotId addSlot(std::string name, uint64_t bytes);
  Register addressOf(host::SlotId slot) { return emit(host::op::SlotAddress{slot}, 64); }
  Register addressOf(host::SymbolId symbol) { return emit(host::op::SymbolAddress{symbol}, 64); }
  Register temporary(uint64_t bytes) { return addressOf(addSlot({}, bytes)); }
  host::SlotId nextSlot() const { return static_cast<host::SlotId>(code.slots.size()); }

  /// Until `finish`, a label is only a name.
  Label makeLabel();
  void place(Label label);
  bool isPlaced(Label label) const { return places[ir::indexOf(label)].has_value(); }
  void jump(Label target) { emit(host::op::Jump{target}); }
  void branch(Register condition, Label target, bool isLoopTest = false);
  /// Emits `body`, which leaves by a jump to the label that it is given.
  void loop(llvm::function_ref<void(Label exit)> body);
  /// Runs `body` for each index below `count`, which is 64 bits wide.
  void repeat(Register count, llvm::function_ref<void(Register index)> body);

  /// Empty if some jump goes backwards or nowhere.
  std::optional<host::Code> finish() &&;

  host::Code code;
  /// Of the instructions that follow.
  host::PositionId position = {};

private:
  std::vector<unsigned> widths;
  std::vector<std::optional<Label>> places;
};

} // namespace gpuproof::frontend
