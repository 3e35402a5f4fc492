#include "query/Expression.h"

#include "ir/Evaluate.h"

namespace gpuproof::query {

using ir::Opcode;

std::optional<uint64_t> Expression::asConstant() const {
  if (opcode != Opcode::Constant)
    return std::nullopt;
  return std::get<ir::Bits>(detail).value;
}

std::optional<Input> Expression::asInput() const {
  if (opcode == Opcode::Parameter)
    return std::get<ir::ParameterId>(detail);
  if (opcode == Opcode::Launch)
    return std::get<ir::LaunchQuery>(detail);
  return std::nullopt;
}

std::optional<bool> Expression::guardOf(size_t index) const {
  if (index > 0 && opcode == Opcode::Select)
    return index == 1;
  if (index > 0 && width == 1 && (opcode == Opcode::And || opcode == Opcode::Or))
    return opcode == Opcode::And;
  return std::nullopt;
}

Expression constant(unsigned width, uint64_t bits) {
  return {Opcode::Constant, width, {}, ir::Bits{bits}};
}

Expression binary(Opcode opcode, Expression a, Expression b, ir::Detail detail) {
  assert(a.width == b.width && "the operands differ in width");
  const bool compares = llvm::is_contained({Opcode::Equal, Opcode::SLess, Opcode::ULess}, opcode);
  const unsigned width = compares ? 1 : a.width;
  return {opcode, width, {std::move(a), std::move(b)}, std::move(detail)};
}

Expression negation(Expression condition) {
  return binary(Opcode::Xor, std::move(condition), constant(1, 1));
}

std::optional<uint64_t> evaluate(const Expression &expression,
                                 llvm::function_ref<uint64_t(const Input &)> valueOf) {
  if (const std::optional<Input> input = expression.asInput())
    return valueOf(*input) & llvm::maskTrailingOnes<uint64_t>(expression.width);
  if (expression.opcode == Opcode::Constant)
    return expression.asConstant();
  llvm::SmallVector<ir::Scalar, 3> operands;
  for (const auto [index, operand] : llvm::enumerate(expression.operands)) {
    const std::optional<bool> guard = expression.guardOf(index);
    const bool isSkipped = guard && *guard != (operands[0].bits != 0);
    const std::optional<uint64_t> bits = isSkipped ? 0 : evaluate(operand, valueOf);
    if (!bits)
      return std::nullopt;
    operands.push_back({*bits, operand.width});
  }
  const ir::Instruction instruction{expression.opcode, expression.width, {}, expression.detail};
  return ir::overflows(instruction, operands) ? std::nullopt : ir::evaluate(instruction, operands);
}

} // namespace gpuproof::query
