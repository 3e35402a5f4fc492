#include "ir/Opcode.h"

#include "ir/Instruction.h"

namespace gpuproof::ir {
namespace {

template <typename... Alternatives> constexpr uint64_t maskOf() {
  return []<typename... All>(std::variant<All...> *) {
    uint64_t mask = 0;
    uint64_t bit = 1;
    ((mask |= llvm::is_one_of<All, Alternatives...>::value ? bit : 0, bit <<= 1), ...);
    return mask;
  }(static_cast<Detail *>(nullptr));
}

/// No pointer goes without saying what is done with it, and nothing that is accessed hides in an
/// instruction that could be dropped as unused.
constexpr bool statesItsEffects(Opcode opcode, std::initializer_list<OperandInfo> operands) {
  return std::ranges::all_of(operands, [&](OperandInfo operand) {
    using enum Role;
    if (llvm::is_contained({Read, Written, Updated}, operand.role))
      return operand.width == Width::Pointer && isEffect(opcode);
    return operand.width != Width::Pointer || operand.role == Forwarded || operand.role == Label;
  });
}

#define IR_OPERAND(name, width, role) {Width::width, Role::role, OperandInfo::Count::One},
#define IR_OPTIONAL(name, width, role) {Width::width, Role::role, OperandInfo::Count::Optional},
#define IR_VARIADIC(name, width, role) {Width::width, Role::role, OperandInfo::Count::Variadic},
#define IR_OPCODE(Name, text, kind, result, details, ...)                                          \
  constexpr std::initializer_list<OperandInfo> OperandsOf##Name = {__VA_ARGS__};                   \
  static_assert(statesItsEffects(Opcode::Name, OperandsOf##Name));
#include "ir/Opcodes.def"

constexpr std::array Rows{
#define IR_DETAILS(...) (maskOf<__VA_ARGS__>())
#define IR_OPCODE(Name, text, kind, result, details, ...)                                          \
  OpcodeInfo{text,                                                                                 \
             OpcodeKind::kind,                                                                     \
             Width::result,                                                                        \
             details,                                                                              \
             {OperandsOf##Name.begin(), OperandsOf##Name.size()}},
#include "ir/Opcodes.def"
};

} // namespace

llvm::ArrayRef<OpcodeInfo> allOpcodes() { return Rows; }

const OperandInfo *OpcodeInfo::operandAt(size_t index) const {
  if (index < operands.size())
    return &operands[index];
  const bool repeats = !operands.empty() && operands.back().count == OperandInfo::Count::Variadic;
  return repeats ? &operands.back() : nullptr;
}

} // namespace gpuproof::ir
