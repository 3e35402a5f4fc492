// The code of a host function: a list of operations on untyped scalars and on memory.
//
// Variables live in memory. Control flows forward, by jumps, except at the end of a `Loop`.
#pragma once

#include "ir/Instruction.h"
#include "ir/Loss.h"

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gpuproof::host {

/// The result of the instruction at that index. It dominates its uses.
enum class Register : uint32_t {};
/// The index of the instruction that a jump goes to.
enum class Label : uint32_t {};
enum class SlotId : uint32_t {};
enum class SymbolId : uint32_t {};
enum class RecordId : uint32_t {};
enum class PositionId : uint32_t {};

struct ScalarType {
  enum class Kind : uint8_t { Unsigned, Signed, Float, Pointer };
  /// 0 for an object, and for a scalar that is not modelled.
  unsigned width = 0;
  Kind kind = Kind::Unsigned;
};

/// A callee with a body needs only the value. The rest is for the models of libraries.
struct Argument {
  /// With all but the first, `value` is the address of what is passed.
  enum class Passing : uint8_t { Scalar, Object, Reference, ConstReference, RvalueReference };
  /// What a pointer leads to.
  enum class Target : uint8_t { Constant, Function, Elements, WholeObject };

  Register value;
  Passing passing = Passing::Scalar;
  ScalarType type = {};
  uint64_t bytes = 0;
  Target target = Target::Constant;
  /// Of one element, or of the whole object. 0 if that is not known.
  uint64_t targetBytes = 0;
  /// Of what is passed or pointed to, if that is a class of a library.
  std::optional<RecordId> record = {};
};

/// The `catch` that an exception goes to.
struct Handler {
  Label target;
  /// The first of the slots that are declared in the `try`.
  SlotId firstSlot;
};

namespace op {

struct Constant {
  unsigned width;
  uint64_t bits;
};

/// A value that the source decides in a way that has no model.
struct Lost {
  unsigned width;
  ir::Loss::Cause cause;
};

/// A scalar that is passed by value, or else the address of what is passed.
struct Parameter {
  unsigned index;
  /// Only of a reference or an object, which has no slot to take a name from.
  std::string name = {};
};

/// Where the function puts its result.
struct ResultAddress {};

struct SlotAddress {
  SlotId slot;
};

struct SymbolAddress {
  SymbolId symbol;
};

/// One of the pure instructions of the kernel IR. `Extract` takes the lowest bits.
struct Compute {
  ir::Opcode opcode;
  unsigned width;
  llvm::SmallVector<Register, 3> operands;
  std::optional<ir::MathFunction> function = {};
  bool isSignedOverflowUndefined = false;
};

/// The address `offset` bytes into an array of `bytes` bytes, which it does not leave.
struct Subscript {
  Register array;
  Register offset;
  uint64_t bytes;
};

struct Load {
  Register address;
  unsigned width;
  bool isVolatile = false;
};

struct Store {
  Register address;
  Register value;
};

struct Copy {
  Register destination;
  Register source;
  uint64_t bytes;
};

struct Zero {
  Register address;
  uint64_t bytes;
};

/// Writes bytes that are not known.
struct Forget {
  Register address;
  uint64_t bytes;
};

/// The variable is `const`, and its initialisation has ended.
struct Freeze {
  Register address;
};

struct Call {
  Register callee;
  /// The object of a method is the first.
  std::vector<Argument> arguments;
  /// A reference is a pointer.
  ScalarType result = {};
  /// Where a result that is an object is put, and its size.
  std::optional<Register> resultAddress = {};
  uint64_t resultBytes = 0;
  std::optional<Handler> handler = {};
};

struct Jump {
  Label target;
};

/// Jumps if the condition holds.
struct Branch {
  Register condition;
  Label target;
  /// Whether it is the test in the head of the innermost loop.
  bool isLoopTest = false;
};

/// Its body runs up to the instruction before `end`, which stands for the way round to its head. It
/// is left only by jumps, to `end` or beyond.
struct Loop {
  Label end;
  /// The slots that are declared in the body.
  SlotId firstSlot;
  SlotId endSlot;
};

struct Throw {
  std::optional<Handler> handler;
};

/// No run goes on from here.
struct Stop {};

} // namespace op

using Operation = std::variant<op::Stop, op::Constant, op::Lost, op::Parameter, op::ResultAddress,
                               op::SlotAddress, op::SymbolAddress, op::Compute, op::Subscript,
                               op::Load, op::Store, op::Copy, op::Zero, op::Forget, op::Freeze,
                               op::Call, op::Jump, op::Branch, op::Loop, op::Throw>;

struct Instruction {
  Operation operation;
  PositionId position;
};

/// A local variable or a temporary.
struct Slot {
  std::string name;
  /// 0 if it is not known.
  uint64_t bytes;
  /// What runs on it when an exception passes.
  std::optional<SymbolId> destructor = {};
};

/// A function returns by coming to the end of its instructions.
struct Code {
  std::vector<Instruction> instructions;
  ir::Table<SlotId, Slot> slots;
  /// One for each parameter. That of a reference is a pointer.
  std::vector<ScalarType> parameters;
};

} // namespace gpuproof::host
