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

/// The two sizes along an axis become one factor, which OpenCL has a name for.
std::vector<Expression> expressionsOf(const ir::Kernel &kernel, std::vector<Quantity> factors) {
  std::vector<Expression> threads;
  for (uint8_t axis = 0; axis < 3 && kernel.target.language == ir::Language::OpenCL; ++axis) {
    const Quantity block = ir::LaunchQuery{ir::LaunchValue::BlockSize, axis};
    const Quantity grid = ir::LaunchQuery{ir::LaunchValue::GridSize, axis};
    if (llvm::count(factors, block) != 1 || llvm::count(factors, grid) != 1)
      continue;
    llvm::erase(factors, block);
    llvm::erase(factors, grid);
    threads.push_back(binary(Opcode::Mul, expressionOf(kernel, block), expressionOf(kernel, grid),
                             ir::NoWrap::Signed));
  }
  std::vector<Expression> expressions;
  expressions.reserve(factors.size() + threads.size());
  for (const Quantity &factor : factors)
    expressions.push_back(expressionOf(kernel, factor));
  llvm::append_range(expressions, threads);
  return expressions;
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
    for (const Expression &factor : expressionsOf(kernel, factors))
      append(product, Opcode::Mul, factor);
    append(sum, coefficient < 0 ? Opcode::Sub : Opcode::Add, *product);
  }
  return sum.value_or(query::constant(64, 0));
}

Expression testOf(const ir::Kernel &kernel, const Condition &condition) {
  Expression subject = expressionOf(kernel, condition.subject);
  for (const Quantity &factor : condition.cofactors)
    subject = binary(Opcode::Mul, subject, expressionOf(kernel, factor), ir::NoWrap::Signed);
  const Expression bound = expressionOf(kernel, condition.bound);
  const bool isWideUnsigned = subject.opcode == Opcode::Parameter &&
                              kernel.parameters[std::get<ir::ParameterId>(subject.detail)].kind !=
                                  ir::SourceType::Kind::Signed;
  const Opcode less = isWideUnsigned ? Opcode::ULess : Opcode::SLess;
  const auto is = [](const Expression &value, int64_t number) {
    return binary(Opcode::Equal, value, query::constant(64, number));
  };
  switch (condition.relation) {
  case Relation::AtLeast:
    return negation(binary(less, subject, bound));
  case Relation::AtMost:
    return negation(binary(less, bound, subject));
  case Relation::Equal:
    return binary(Opcode::Equal, subject, bound);
  case Relation::OneOf: {
    Expression any = is(subject, condition.bound.front().coefficient);
    for (const Addend &choice : llvm::drop_begin(condition.bound))
      any = binary(Opcode::Or, any, is(subject, choice.coefficient));
    return any;
  }
  case Relation::MultipleOf:
    return is(binary(subject.opcode == Opcode::SExt ? Opcode::SRem : Opcode::URem, subject, bound),
              0);
  case Relation::PowerOfTwo:
    return is(binary(Opcode::And, subject, binary(Opcode::Sub, subject, query::constant(64, 1))),
              0);
  default:
    llvm_unreachable("not a condition on a number");
  }
}

query::Claim claimOf(const ir::Kernel &kernel, const Condition &condition) {
  const auto buffer = [&] { return std::get<ir::ObjectId>(condition.subject); };
  switch (condition.relation) {
  case Relation::AtLeast:
  case Relation::AtMost:
  case Relation::Equal:
  case Relation::OneOf:
  case Relation::MultipleOf:
  case Relation::PowerOfTwo: {
    if (!condition.when)
      return query::Holds{testOf(kernel, condition)};
    const auto [flag, value, isEqual] = *condition.when;
    const Expression hasValue = testOf(kernel, {flag, Relation::Equal, {{value}}});
    return query::Holds{
        binary(Opcode::Or, isEqual ? negation(hasValue) : hasValue, testOf(kernel, condition))};
  }
  case Relation::DoesNotWrap:
    return query::NoWrapIndices{buffer()};
  case Relation::ElementsBelow:
    return query::ElementsWithin{
        buffer(),
        condition.least ? std::optional(query::constant(64, *condition.least)) : std::nullopt,
        expressionOf(kernel, condition.bound)};
  case Relation::Distinct:
    return query::ElementsDiffer{buffer(), condition.padding};
  case Relation::Sorted:
    return query::ElementsAscend{buffer()};
  case Relation::Pure:
    return query::PureFunction{
        kernel[std::get<ir::ValueId>(condition.subject)].as<ir::OpaqueCall>().function};
  }
  llvm_unreachable("every relation is handled");
}

/// Takes out the conditions that leave the block or the grid one shape, and gives its sizes.
std::optional<std::string> takeShape(Conditions &conditions, ir::LaunchValue size,
                                     const prover::PerAxis<smt::Interval> &domain) {
  const auto fixesSize = [&](const Condition &condition) {
    return condition.isOn(size) && condition.relation == Relation::Equal && condition.constant();
  };
  std::vector<std::string> sizes;
  for (uint8_t axis = 0; axis < 3; ++axis) {
    const auto fixing = llvm::find_if(conditions, [&](const Condition &condition) {
      return fixesSize(condition) && condition.subject == Quantity(ir::LaunchQuery{size, axis});
    });
    // A shape would also set an axis that the host code fixes.
    if (fixing == conditions.end() && domain[axis].high != 1)
      return std::nullopt;
    sizes.push_back(std::to_string(fixing == conditions.end() ? 1 : *fixing->constant()));
  }
  if (std::erase_if(conditions, fixesSize) == 0)
    return std::nullopt;
  while (sizes.size() > 1 && sizes.back() == "1")
    sizes.pop_back();
  return llvm::join(sizes, ",");
}

/// The keyword of the directive that states the condition, and what follows it.
std::pair<llvm::StringRef, std::string> wordsFor(const ir::Kernel &kernel,
                                                 const Condition &condition) {
  const query::Claim claim = claimOf(kernel, condition);
  const auto expression = [&] { return query::describe(kernel, {ir::Origin::Inferred, claim}); };
  const auto buffer = [&] {
    return kernel.objects[std::get<ir::ObjectId>(condition.subject)].name;
  };
  switch (condition.relation) {
  case Relation::AtLeast:
  case Relation::AtMost:
  case Relation::Equal:
  case Relation::OneOf:
  case Relation::MultipleOf:
  case Relation::PowerOfTwo:
    return {"requires", expression()};
  case Relation::DoesNotWrap:
    return {"nowrap", buffer()};
  case Relation::ElementsBelow:
    return {"values", expression()};
  case Relation::Distinct:
    if (!condition.padding)
      return {"distinct", buffer()};
    return {"distinct",
            buffer() + (condition.padding->kind == ir::Padding::Kind::Below ? " >= " : " != ") +
                std::to_string(condition.padding->value)};
  case Relation::Sorted:
    return {"sorted", buffer()};
  case Relation::Pure:
    return {"pure", std::get<query::PureFunction>(claim).name};
  }
  llvm_unreachable("every relation is handled");
}

/// What stands between two conditions that go into one directive, if they do.
std::optional<llvm::StringRef> jointBetween(const Condition &a, const Condition &b) {
  if (a.relation == b.relation &&
      llvm::is_contained({Relation::DoesNotWrap, Relation::Pure}, a.relation))
    return " ";
  if (a.subject == b.subject && a.relation == Relation::AtLeast && b.relation == Relation::AtMost &&
      !a.when && !b.when)
    return " && ";
  return std::nullopt;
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

Condition onBlock(size_t axis, Relation relation, std::optional<int64_t> bound) {
  Condition condition{ir::LaunchQuery{ir::LaunchValue::BlockSize, static_cast<uint8_t>(axis)},
                      relation};
  if (bound)
    condition.bound = {{*bound}};
  return condition;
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
    if (condition.relation == Relation::DoesNotWrap)
      takesRun = true;
    else if (test == nullptr || evaluate(test->condition, valueOf) != 1U)
      return false;
  }
  return !takesRun ||
         interpreter::findOverflows(query::specialize(assuming(task, conditions).query), scenario,
                                    task.environment.limits[Limit::OverflowProbeSteps])
             .empty();
}

std::vector<std::string> toDirectives(const Task &task, Conditions conditions) {
  std::vector<std::string> shapes;
  if (const auto sizes = takeShape(conditions, ir::LaunchValue::BlockSize, task.domain.blockSize))
    shapes.push_back("block=" + *sizes);
  if (const auto sizes = takeShape(conditions, ir::LaunchValue::GridSize, task.domain.gridSize))
    shapes.push_back("grid=" + *sizes);
  std::vector<std::string> directives;
  if (!shapes.empty())
    directives.push_back(llvm::join(shapes, " "));
  while (!conditions.empty()) {
    const Condition first = conditions.front();
    conditions.erase(conditions.begin());
    auto [keyword, text] = wordsFor(*task.query.kernel, first);
    std::erase_if(conditions, [&, &whole = text](const Condition &other) {
      const std::optional<llvm::StringRef> joint = jointBetween(first, other);
      if (joint)
        whole += joint->str() + wordsFor(*task.query.kernel, other).second;
      return joint.has_value();
    });
    directives.push_back(keyword.str() + " " + text);
  }
  return directives;
}

} // namespace gpuproof::verify
