// An expression over the inputs of a launch, made of the IR's pure instructions.
#pragma once

#include "ir/Instruction.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <vector>

namespace gpuproof::query {

/// A scalar that the caller chooses: a parameter, or a size of the launch.
using Input = std::variant<ir::ParameterId, ir::LaunchQuery>;

/// Its leaves are constants and inputs. As in C, `Select` and one-bit `And` and `Or` evaluate only
/// the operands that they need, so that `NoWrap` says nothing about the others.
struct Expression {
  ir::Opcode opcode;
  unsigned width;
  std::vector<Expression> operands = {};
  ir::Detail detail = {};

  bool operator==(const Expression &) const = default;

  std::optional<uint64_t> asConstant() const;
  std::optional<Input> asInput() const;
  /// The value that the first operand must have for operand `index` to be evaluated. Empty if that
  /// operand always is.
  std::optional<bool> guardOf(size_t index) const;
};

Expression constant(unsigned width, uint64_t bits);
/// An arithmetic or logical operation, or a comparison.
Expression binary(ir::Opcode opcode, Expression a, Expression b, ir::Detail detail = {});
Expression negation(Expression condition);

/// Empty if an operation overflows in spite of its `NoWrap`, or has no specified result.
std::optional<uint64_t> evaluate(const Expression &expression,
                                 llvm::function_ref<uint64_t(const Input &)> valueOf);

} // namespace gpuproof::query
