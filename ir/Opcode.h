// The opcodes, and what the table in Opcodes.def says of each.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace gpuproof::ir {

enum class Opcode : uint8_t {
#define IR_OPCODE(Name, ...) Name,
#include "ir/Opcodes.def"
};

/// What an instruction does, besides the accesses that the roles of its operands tell of.
enum class OpcodeKind : uint8_t {
  // Without effect.
  Leaf,
  Ring, ///< Addition, subtraction or multiplication.
  Division,
  Shift,
  Bitwise,
  Comparison,
  Cast,
  Forwarding, ///< Gives one of its operands, or a pointer into the same object.
  Function,
  Marker,
  // With effect.
  Access,          ///< Orders nothing.
  AtomicAccess,    ///< May acquire and release.
  Fence,           ///< Orders the caller's accesses, and waits for nobody.
  Barrier,         ///< Waits for a group to come to the same instruction, and orders memory.
  Collective,      ///< Waits likewise, and orders nothing.
  AsyncCopy,       ///< Starts accesses that end later.
  AsyncWait,       ///< Ends them.
  CountingBarrier, ///< Pairs threads by their counts of arrivals, wherever they are in the program.
  Obligation,
  Assumption,
  Trap,
  Unknown,
};

/// What the width of a result or an operand must be.
enum class Width : uint8_t {
  None,
  Bit,
  I32,
  I64,
  Pointer,
  Bytes, ///< Any multiple of 8.
  Any,
  AnyOrNone,
  OfResult,
  OfFirst, ///< That of the first operand.
};

/// What an instruction does with an operand.
enum class Role : uint8_t {
  Input,     ///< Computes its result from it.
  Forwarded, ///< May give it as its result, or a pointer into the same object.
  Control,   ///< It decides where an effect takes place, how large it is, or what is checked.
  Event,     ///< As `Control`, and it is the event of an OpenCL copy.
  Data,      ///< Only stores it or hands it on.
  Label,     ///< It is a pointer that only names an object.
  // It is a pointer to memory that is:
  Read,
  Written,
  Updated, ///< Read and written.
};

struct OperandInfo {
  enum class Count : uint8_t { One, Optional, Variadic };
  Width width;
  Role role;
  Count count;
};

struct OpcodeInfo {
  llvm::StringRef name;
  OpcodeKind kind;
  Width result;
  /// A bit for each alternative of `Detail` that it may have.
  uint64_t details;
  llvm::ArrayRef<OperandInfo> operands;

  /// Null past the last operand that it may have.
  const OperandInfo *operandAt(size_t index) const;
};

/// Indexed by opcode.
llvm::ArrayRef<OpcodeInfo> allOpcodes();

inline const OpcodeInfo &infoOf(Opcode opcode) { return allOpcodes()[static_cast<size_t>(opcode)]; }
inline llvm::StringRef nameOf(Opcode opcode) { return infoOf(opcode).name; }

inline constexpr std::array KindsByOpcode{
#define IR_OPCODE(Name, text, kind, ...) OpcodeKind::kind,
#include "ir/Opcodes.def"
};

constexpr OpcodeKind kindOf(Opcode opcode) { return KindsByOpcode[static_cast<size_t>(opcode)]; }

template <typename... Kinds> constexpr bool hasKind(Opcode opcode, Kinds... kinds) {
  return ((kindOf(opcode) == kinds) || ...);
}

/// Whether the instruction matters even when its result is unused. A kind that is not listed does.
constexpr bool isEffect(Opcode opcode) {
  using enum OpcodeKind;
  return !hasKind(opcode, Leaf, Ring, Division, Shift, Bitwise, Comparison, Cast, Forwarding,
                  Function, Marker);
}

/// Whether it may order what other threads do. A kind that is not listed may.
constexpr bool maySynchronise(Opcode opcode) {
  using enum OpcodeKind;
  return isEffect(opcode) && !hasKind(opcode, Access, Collective, Obligation, Assumption);
}

} // namespace gpuproof::ir
