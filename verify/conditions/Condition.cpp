#include "verify/conditions/Condition.h"

#include "query/Print.h"
#include "query/Specialize.h"

#include "llvm/ADT/StringExtras.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using query::Expression;
using Relation = Condition::Relation;

/// In 64 bits, as is all the arithmetic of a condition.
Expression expressionOf(const ir::Kernel &kernel, const Quantity &quantity) {
  if (const auto *size = std::get_if<ir::LaunchQuery>(&quantity))
    return {Opcode::Launch, 64, {}, *size};
  if (const auto *number = std::get_if<int64_t>(&quantity))
    return query::constant(64, *number);
  const auto id = std::get<ir::ParameterId>(quantity);
  const ir::Parameter &parameter = kernel.parameters[id];
  Expression argument{Opcode::Parameter, parameter.width, {}, id};
  if (parameter.width == 64)
    return argument;
  const bool isSigned = parameter.kind == ir::SourceType::Kind::Signed;
  return {isSigned ? Opcode::SExt : Opcode::ZExt, 64, {std::move(argument)}};
}

Expression expressionOf(const ir::Kernel &kernel, std::vector<Addend> addends) {
  const auto append = [](std::optional<Expression> &whole, Opcode opcode, const Expression &part) {
    whole = whole ? binary(opcode, *whole, part, ir::NoWrap::Signed) : part;
  };
  std::ranges::stable_partition(addends, [](const Addend &each) { return each.coefficient > 0; });
  std::optional<Expression> sum;
  for (const auto &[coefficient, factors] : addends) {
    const int64_t scale = sum ? std::abs(coefficient) : coefficient;
    std::optional<Expression> product;
    if (scale != 1 || factors.empty())
      product = query::constant(64, scale);
    for (const Quantity &factor : factors)
      append(product, Opcode::Mul, expressionOf(kernel, factor));
    append(sum, coefficient < 0 ? Opcode::Sub : Opcode::Add, *product);
  }
  return sum.value_or(query::constant(64, 0));
}

query::Claim claimOf(const ir::Kernel &kernel, const Condition &condition) {
  if (condition.relation == Relation::DoesNotWrap)
    return query::NoWrapIndices{std::get<ir::ObjectId>(condition.subject)};
  const Expression subject = expressionOf(kernel, condition.subject);
  const Expression bound = expressionOf(kernel, condition.bound);
  const bool isWideUnsigned = subject.opcode == Opcode::Parameter &&
                              kernel.parameters[std::get<ir::ParameterId>(subject.detail)].kind !=
                                  ir::SourceType::Kind::Signed;
  const Opcode less = isWideUnsigned ? Opcode::ULess : Opcode::SLess;
  const auto isZero = [](const Expression &value) {
    return query::Holds{binary(Opcode::Equal, value, query::constant(64, 0))};
  };
  switch (condition.relation) {
  case Relation::AtLeast:
    return query::Holds{negation(binary(less, subject, bound))};
  case Relation::AtMost:
    return query::Holds{negation(binary(less, bound, subject))};
  case Relation::Equal:
    return query::Holds{binary(Opcode::Equal, subject, bound)};
  case Relation::MultipleOf:
    return isZero(binary(Opcode::URem, subject, bound));
  case Relation::PowerOfTwo:
    return isZero(
        binary(Opcode::And, subject, binary(Opcode::Sub, subject, query::constant(64, 1))));
  case Relation::DoesNotWrap:
    break;
  }
  llvm_unreachable("every relation is handled");
}

uint64_t valueIn(const interpreter::Scenario &scenario, const query::Input &input) {
  if (const auto *parameter = std::get_if<ir::ParameterId>(&input))
    return scenario.arguments[*parameter];
  const auto &size = std::get<ir::LaunchQuery>(input);
  return size.value == ir::LaunchValue::SubGroupSize ? scenario.subGroupSize
         : size.value == ir::LaunchValue::BlockSize  ? scenario.blockSize[size.axis]
                                                     : scenario.gridSize[size.axis];
}

} // namespace

Conditions operator+(Conditions a, const Conditions &b) {
  llvm::append_range(a, b);
  return a;
}

std::vector<query::Assumption> toAssumptions(const ir::Kernel &kernel,
                                             llvm::ArrayRef<Condition> conditions) {
  std::vector<query::Assumption> assumptions;
  for (const Condition &condition : conditions)
    assumptions.push_back({ir::Origin::Inferred, claimOf(kernel, condition)});
  return assumptions;
}

Task assuming(Task task, llvm::ArrayRef<Condition> conditions) {
  assert(task.query.wrapping.empty() && "those are tied to the assumptions so far");
  // They go first, since signs and bounds simplify the arithmetic of the host's facts.
  std::vector<query::Assumption> assumptions = toAssumptions(*task.query.kernel, conditions);
  llvm::append_range(assumptions, task.query.assumptions);
  task.query.assumptions = std::move(assumptions);
  return task;
}

bool areMet(const Task &task, llvm::ArrayRef<Condition> conditions,
            const interpreter::Scenario &scenario) {
  const auto valueOf = [&](const query::Input &input) { return valueIn(scenario, input); };
  bool takesRun = false;
  for (const Condition &condition : conditions) {
    const query::Claim claim = claimOf(*task.query.kernel, condition);
    const auto *test = std::get_if<query::Holds>(&claim);
    takesRun |= test == nullptr;
    if (test != nullptr && evaluate(test->condition, valueOf) != 1U)
      return false;
  }
  return !takesRun ||
         interpreter::findOverflows(query::specialize(assuming(task, conditions).query), scenario,
                                    task.environment.limits[Limit::OverflowProbeSteps])
             .empty();
}

std::vector<std::string> toDirectives(const ir::Kernel &kernel,
                                      llvm::ArrayRef<Condition> conditions, bool fixesBlock) {
  std::vector<std::string> directives;
  std::vector<std::string> sizes;
  std::string unwrapped;
  for (const Condition &condition : conditions) {
    const auto *size = std::get_if<ir::LaunchQuery>(&condition.subject);
    const std::optional<uint64_t> value = expressionOf(kernel, condition.bound).asConstant();
    if (condition.relation == Relation::DoesNotWrap) {
      unwrapped += " " + kernel.objects[std::get<ir::ObjectId>(condition.subject)].name;
    } else if (fixesBlock && size != nullptr && size->value == ir::LaunchValue::BlockSize &&
               value) {
      sizes.resize(std::max<size_t>(sizes.size(), size->axis + 1), "1");
      sizes[size->axis] = std::to_string(*value);
    } else {
      directives.push_back("requires " + query::describe(kernel, {ir::Origin::Inferred,
                                                                  claimOf(kernel, condition)}));
    }
  }
  if (!sizes.empty())
    directives.insert(directives.begin(), "block=" + llvm::join(sizes, ","));
  if (!unwrapped.empty())
    directives.push_back("nowrap" + unwrapped);
  return directives;
}

} // namespace gpuproof::verify
