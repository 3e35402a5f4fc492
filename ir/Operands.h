// The operands of each instruction by name, as in `op::AsyncCopy(instruction).source()`.
#pragma once

#include "ir/Instruction.h"

namespace gpuproof::ir::op {

namespace position {
#define IR_OPERAND(name, ...) name,
#define IR_VARIADIC IR_OPERAND
#define IR_OPCODE(Name, text, kind, result, details, ...) enum class Name : uint8_t { __VA_ARGS__ };
#include "ir/Opcodes.def"
} // namespace position

/// Of the operands themselves, or of a list that has something for each, such as its value in a
/// run.
template <Opcode Expected, typename T> class View {
public:
  View(const Instruction &instruction, llvm::ArrayRef<T> operands) : operands(operands) {
    assert(instruction.opcode == Expected && "a view of another instruction");
  }

protected:
  llvm::ArrayRef<T> operands;
};

#define IR_OPERAND(name, ...)                                                                      \
  T name() const { return this->operands[llvm::to_underlying(Positions::name)]; }
#define IR_OPTIONAL(name, ...)                                                                     \
  std::optional<T> name() const {                                                                  \
    const size_t index = llvm::to_underlying(Positions::name);                                     \
    return index < this->operands.size() ? std::optional(this->operands[index]) : std::nullopt;    \
  }
#define IR_VARIADIC(name, ...)                                                                     \
  llvm::ArrayRef<T> name() const {                                                                 \
    return this->operands.drop_front(llvm::to_underlying(Positions::name));                        \
  }
#define IR_OPCODE(Name, text, kind, result, details, ...)                                          \
  template <typename T> struct Name : View<Opcode::Name, T> {                                      \
    using Positions = position::Name;                                                              \
    using View<Opcode::Name, T>::View;                                                             \
    explicit Name(const Instruction &instruction) : Name(instruction, instruction.operands) {}     \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  Name(const Instruction &) -> Name<ValueId>;                                                      \
  template <typename List>                                                                         \
  Name(const Instruction &, const List &) -> Name<typename List::value_type>;
#include "ir/Opcodes.def"

} // namespace gpuproof::ir::op
