// A requirement that a call may break is a fault if that takes no particular open or lost value.
// Otherwise one of the device is a need, and a directive stays the assumption that it is.
#include "verify/launch/CallCheck.h"

#include "query/Print.h"
#include "verify/findings/Witness.h"
#include "verify/launch/EncodedCall.h"
#include "verify/launch/Requirements.h"

#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {
namespace {

using query::Expression;
using smt::Interval;
using smt::Model;
using smt::Term;

constexpr smt::Integer LargestOpenSize = smt::twoTo(30);
constexpr size_t LongestFormula = 48;

bool isOfDirective(LaunchRule rule) {
  return rule == LaunchRule::BlockDirective || rule == LaunchRule::GridDirective;
}
bool isAgainstEmpty(LaunchRule rule) {
  return rule == LaunchRule::SomeThreads || rule == LaunchRule::SomeBlocks;
}
bool isOfAttribute(LaunchRule rule) {
  return rule == LaunchRule::SharedOptIn || rule == LaunchRule::PortableCluster;
}
bool isOfSizes(LaunchRule rule) { return rule <= LaunchRule::WholeClusters; }

/// Empty unless it is a constant.
std::optional<uint64_t> folded(const Expression &expression) {
  bool hasInput = false;
  const std::optional<uint64_t> bits = evaluate(expression, [&](const query::Input &) {
    hasInput = true;
    return 1;
  });
  return hasInput ? std::nullopt : bits;
}

RefusedLaunch refusalOf(const ir::Kernel &kernel, const Requirement &broken, uint64_t amount) {
  RefusedLaunch fault{broken.rule, amount, broken.limit, broken.axis};
  // The device reads a negative size as a large one.
  if (isAgainstEmpty(broken.rule) && amount != 0) {
    const bool isOfGrid = broken.rule == LaunchRule::SomeBlocks;
    fault = {isOfGrid ? LaunchRule::GridSize : LaunchRule::BlockSize, static_cast<uint32_t>(amount),
             (isOfGrid ? kernel.target.maxGrid : kernel.target.maxBlock)[broken.axis], broken.axis};
  } else if (broken.rule == LaunchRule::SharedMemory) {
    fault.limit = roomForDynamicShared(kernel);
  }
  fault.staticBytes = staticSharedBytesOf(kernel);
  return fault;
}

/// Replaces the outermost parts first.
Expression substitute(Expression expression,
                      llvm::ArrayRef<std::pair<Expression, Expression>> replacements) {
  for (const auto &[from, to] : replacements)
    if (expression == from && !from.asConstant())
      return to;
  for (Expression &operand : expression.operands)
    operand = substitute(std::move(operand), replacements);
  return expression;
}

bool anyParameter(const Expression &expression, llvm::function_ref<bool(size_t)> isWanted) {
  const auto *id = std::get_if<ir::ParameterId>(&expression.detail);
  return (id != nullptr && isWanted(indexOf(*id))) ||
         llvm::any_of(expression.operands,
                      [&](const Expression &each) { return anyParameter(each, isWanted); });
}

std::vector<Expression> conditionsOf(llvm::ArrayRef<Requirement> requirements) {
  auto conditions = llvm::map_range(requirements, std::mem_fn(&Requirement::condition));
  return {conditions.begin(), conditions.end()};
}

class CallCheck {
public:
  CallCheck(const query::Query &query, const query::LaunchCall &call, std::vector<Requirement> open,
            smt::Solver &solver)
      : query(query), kernel(*query.kernel), call(call), requirements(std::move(open)),
        solver(solver), encoded(query, call, conditionsOf(requirements), solver),
        path(encoded.pool.all(encoded.conditions)), assumed(encoded.background),
        known(assumed & path) {}

  LaunchOutcome run() && {
    if (solver.check(known).isRefuted())
      return {.isMade = false, .runs = false};
    llvm::for_each(encoded.preconditions, [&](const auto &each) { check(each); });
    llvm::for_each(encoded.extents, [&](const auto &each) { check(each); });
    for (const auto [requirement, holds] : llvm::zip_equal(requirements, encoded.answers))
      if (outcome.runs)
        check(requirement, holds);
    return std::move(outcome);
  }

private:
  void check(const EncodedCall::Precondition &precondition) {
    for (const Term part : conjunctsOf(precondition.holds))
      if (const std::optional<Model> model = findFault(part, encoded.pool.truth(true))) {
        report({.rule = LaunchRule::Precondition,
                .subject = precondition.text,
                .values = constrainedArguments(*model)},
               precondition.position);
        break;
      }
    assume(precondition.holds);
  }

  void check(const EncodedCall::Extent &extent) {
    const Term holds = lessOrEqual(extent.stated, extent.allocated);
    if (const std::optional<Model> model = findFault(holds, allWithin(holds, {1, LargestOpenSize})))
      report({.rule = LaunchRule::Extent,
              .amount = static_cast<uint64_t>(
                  std::max<smt::Integer>(model->evaluate(extent.allocated), 0)),
              .limit = static_cast<uint64_t>(model->evaluate(extent.stated)),
              .subject = extent.buffer,
              .values = valuesIn(holds, *model)},
             extent.position);
  }

  void check(const Requirement &requirement, Term holds) {
    const LaunchRule rule = requirement.rule;
    const Term areSizes = allWithin(holds, Interval::atLeast(0));
    if (solver.check(known & negate(holds)).isRefuted())
      return;
    const std::optional<Model> model = findFault(requirement, holds);
    if (rule == LaunchRule::CoveredThreads && model) {
      outcome.isHuge = true;
      return;
    }
    if (model) {
      const uint64_t amount = encoded.evaluate(requirement.amount, *model).value_or(UINT64_MAX);
      RefusedLaunch fault = refusalOf(kernel, requirement, amount);
      fault.values = valuesIn(holds, *model);
      if (!mayHaveAskedDevice(fault))
        report(std::move(fault));
    } else if (!isOfDirective(rule) && requirement.relation != Requirement::Relation::AtLeast &&
               !solver.check(known & areSizes & negate(holds)).isRefuted()) {
      addNeed(requirement, holds, areSizes);
    }
    if (!assume(holds) && isOfSizes(rule))
      outcome.runs = false;
  }

  /// What follows is about the runs in which it holds, unless there are none.
  bool assume(Term holds) {
    const bool isPossible = !solver.check(known & holds).isRefuted();
    if (isPossible) {
      assumed = assumed & holds;
      known = known & holds;
    }
    return isPossible;
  }

  std::optional<Model> findFault(const Requirement &requirement, Term holds) {
    const LaunchRule rule = requirement.rule;
    const Term always = encoded.pool.truth(true);
    if (isOfAttribute(rule) && call.mayHaveOtherAttributes)
      return std::nullopt;
    if (!isAgainstEmpty(rule))
      return findFault(holds, always, query.checks.largeInputs && !isOfDirective(rule));
    // A size that is 0 for no work, or until a valid argument sets it, does no harm.
    if (llvm::any_of(EncodedCall::inputsOf(path), [&](Term input) { return !isStated(input); }) &&
        !solver.check(encoded.background & holds).isRefuted())
      return findStatedFault(holds, allWithin(holds, Interval::atLeast(1)), false);
    if (std::optional<Model> model = findCertainFault(holds, always))
      return model;
    return findStatedFault(holds, allWithin(holds, Interval::atLeast(1)), false);
  }

  /// Values within `range` at which the program breaks `holds`.
  std::optional<Model> findFault(Term holds, Term range, bool admitsLargeSizes = false) {
    if (std::optional<Model> model = findCertainFault(holds, range))
      return model;
    return findStatedFault(holds, range, admitsLargeSizes);
  }

  /// It is broken whenever the call gets past the earlier checks, whatever the lost values are.
  std::optional<Model> findCertainFault(Term holds, Term range) {
    Term certain = assumed & range;
    for (const Term condition : encoded.conditions)
      if (llvm::none_of(EncodedCall::inputsOf(condition), [&](Term each) { return isLost(each); }))
        certain = certain & condition;
    return solver.check(certain & holds).isRefuted() ? smallestBreaking(holds, range)
                                                     : std::nullopt;
  }

  /// It is broken by some values, each of which is stated to occur.
  std::optional<Model> findStatedFault(Term holds, Term range, bool admitsLargeSizes) {
    if (llvm::any_of(tiedTo(holds), [&](Term input) { return isLost(input); }))
      return std::nullopt;
    for (const Term input : EncodedCall::inputsOf(holds)) {
      if (isStated(input))
        continue;
      if (!admitsLargeSizes)
        return std::nullopt;
      range = range & within(input, {0, LargestOpenSize});
    }
    return smallestBreaking(holds, range);
  }

  std::optional<Model> smallestBreaking(Term holds, Term range) {
    const Term formula = known & range & negate(holds);
    const smt::Answer answer = solver.check(formula);
    if (!answer.isSatisfied())
      return std::nullopt;
    return solver.shrink(formula, *answer.model, EncodedCall::inputsOf(holds));
  }

  bool isLost(Term input) const {
    return encoded.valueOf(input) == nullptr || encoded.valueOf(input)->isLost;
  }

  /// Whether the host checks it at both ends, and not only that it fits a type.
  bool isStated(Term input) {
    if (isLost(input) || encoded.valueOf(input)->width < 8)
      return false;
    const smt::Integer bound =
        std::min(LargestOpenSize, smt::twoTo(encoded.valueOf(input)->width - 2));
    return solver.check(path & negate(within(input, {-bound, bound}))).isRefuted();
  }

  /// The inputs of `term`, and those that the host's conditions relate to them.
  llvm::SetVector<Term> tiedTo(Term term) const {
    llvm::SetVector<Term> tied(llvm::from_range, EncodedCall::inputsOf(term));
    for (size_t next = 0; next < tied.size(); ++next)
      for (const Term condition : encoded.conditions)
        if (contains(condition, tied[next]))
          tied.insert_range(EncodedCall::inputsOf(condition));
    return tied;
  }

  Term allWithin(Term term, Interval range) {
    Term all = encoded.pool.truth(true);
    for (const Term input : EncodedCall::inputsOf(term))
      if (encoded.valueOf(input) != nullptr && encoded.valueOf(input)->width > 1)
        all = all & within(input, range);
    return all;
  }

  bool mayHaveAskedDevice(const RefusedLaunch &fault) const {
    // A test of the compute capability keeps a size from the targets that lack the memory.
    if (fault.rule == LaunchRule::SharedMemory && !call.testedSizes.empty() &&
        fault.amount + fault.staticBytes <= ir::cudaTarget().maxSharedBytes)
      return true;
    return !isOfDirective(fault.rule) &&
           (llvm::is_contained(call.testedSizes, fault.amount) ||
            llvm::is_contained(call.testedSizes, fault.amount + fault.staticBytes));
  }

  void report(RefusedLaunch fault, const std::optional<Position> &directive = std::nullopt) {
    Finding &finding = outcome.findings.emplace_back(
        Finding{ir::Check::Launch, Severity::Error, std::move(fault), {call.position}});
    if (directive)
      finding.related = {{*directive}};
  }

  /// Over one value, the need is a bound on that value.
  void addNeed(const Requirement &requirement, Term holds, Term areSizes) {
    Expression condition = requirement.condition();
    if (folded(condition))
      return outcome.needs.push_back({LaunchLimit{"", requirement.rule, requirement.limit}});
    const Expression ofSizes = substitute(condition, sizesAsLeaves());
    if (const smt::Terms inputs = EncodedCall::inputsOf(holds);
        inputs.size() == 1 && requirement.relation == Requirement::Relation::AtMost)
      if (const std::optional<Model> model = smallestBreaking(holds, areSizes))
        if (const smt::Integer least = model->evaluate(inputs[0]);
            least > 1 &&
            solver.check(known & negate(holds) & within(inputs[0], {0, least - 1})).isRefuted()) {
          const Expression value = encoded.expressionOf(inputs[0]);
          condition = negation(
              binary(ir::Opcode::SLess,
                     query::constant(value.width, static_cast<uint64_t>(least - 1)), value));
        }
    condition = substitute(std::move(condition), argumentsAsLeaves());

    const size_t own = kernel.parameters.size();
    const auto isOfHost = [&](size_t index) { return index >= own; };
    const auto isLostValue = [&](size_t index) {
      return isOfHost(index) && call.values[index - own].isLost;
    };
    const Expression ofKernel =
        anyParameter(condition, isOfHost) ? substitute(ofSizes, argumentsAsLeaves()) : condition;
    const auto text = [&](const Expression &each, ir::Origin origin) {
      return query::describe(encoded.kernel, {origin, query::Holds{each}});
    };
    // The names that the host gives its values say more than the sizes do, unless they are alike
    // or make a long formula.
    const bool isVisible = !anyParameter(ofKernel, isOfHost);
    std::string words = text(condition, ir::Origin::Host);
    if (anyParameter(condition, isLostValue) || !hasDistinctNames(holds) ||
        (isVisible && words.size() > LongestFormula))
      words = isVisible ? text(ofKernel, ir::Origin::Host) : "";
    Need need{LaunchLimit{std::move(words), requirement.rule, requirement.limit}};
    if (isVisible)
      need.directive = "requires " + text(ofKernel, ir::Origin::Inferred);
    outcome.needs.push_back(std::move(need));
  }

  bool hasDistinctNames(Term holds) const {
    return llvm::all_of(EncodedCall::inputsOf(holds), [&](Term input) {
      const query::LaunchCall::Value *value = encoded.valueOf(input);
      return value != nullptr &&
             std::ranges::count(call.values, value->name, &query::LaunchCall::Value::name) == 1;
    });
  }

  using Replacements = std::vector<std::pair<Expression, Expression>>;

  Replacements argumentsAsLeaves() const {
    Replacements leaves;
    for (const auto &[parameter, value] : call.arguments)
      leaves.emplace_back(value, Expression{ir::Opcode::Parameter, value.width, {}, parameter});
    return leaves;
  }

  Replacements sizesAsLeaves() const {
    Replacements leaves;
    for (const auto &[value, sizes] : {std::pair(ir::LaunchValue::BlockSize, &call.block),
                                       std::pair(ir::LaunchValue::GridSize, &call.grid)})
      for (uint8_t axis = 0; axis < 3; ++axis)
        leaves.emplace_back(asComputed((*sizes)[axis]),
                            Expression{ir::Opcode::Launch, 64, {}, ir::LaunchQuery{value, axis}});
    return leaves;
  }

  NamedNumber numberFor(ir::ParameterId id, uint64_t bits) const {
    const ir::Parameter &parameter = encoded.kernel.parameters[id];
    return {parameter.name, numberOf(bits, parameter.width, parameter.kind)};
  }

  /// Each goes by the name of the argument that it is passed as, if there is one.
  std::vector<NamedNumber> valuesIn(Term term, const Model &model) const {
    std::vector<NamedNumber> numbers;
    for (const Term input : EncodedCall::inputsOf(term))
      if (!isLost(input)) {
        const Expression value = encoded.expressionOf(input);
        numbers.push_back(
            numberFor(std::get<ir::ParameterId>(substitute(value, argumentsAsLeaves()).detail),
                      encoded.evaluate(value, model).value_or(0)));
      }
    return numbers;
  }

  std::vector<NamedNumber> constrainedArguments(const Model &model) const {
    const llvm::DenseSet<ir::ParameterId> constrained = query::argumentsConstrainedByUser(kernel);
    std::vector<NamedNumber> numbers;
    for (const auto &[parameter, value] : call.arguments)
      if (const auto bits = encoded.evaluate(value, model); bits && constrained.contains(parameter))
        numbers.push_back(numberFor(parameter, *bits));
    return numbers;
  }

  const query::Query &query;
  const ir::Kernel &kernel;
  const query::LaunchCall &call;
  const std::vector<Requirement> requirements;
  smt::Solver &solver;
  EncodedCall encoded;
  /// That the host comes to the call.
  const Term path;
  /// All that has been checked so far.
  Term assumed;
  /// Both.
  Term known;
  LaunchOutcome outcome;
};

} // namespace

LaunchOutcome checkCall(const query::Query &query, const query::LaunchCall &call,
                        smt::Solver &solver) {
  const ir::Kernel &kernel = *query.kernel;
  if (call.refusal)
    return {.findings = {{ir::Check::Launch,
                          Severity::Error,
                          RefusedLaunch{.rule = LaunchRule::Accepted, .subject = *call.refusal},
                          {kernel.locations[kernel.location].position}}},
            .runs = false};
  std::vector<Requirement> open = requirementsOf(kernel, call);
  llvm::erase_if(open, [](const Requirement &each) { return folded(each.condition()) == 1U; });
  if (open.empty() && llvm::none_of(kernel.values, [](const ir::Instruction &each) {
        return each.opcode == ir::Opcode::Require || each.opcode == ir::Opcode::Extent;
      }))
    return {};
  return CallCheck(query, call, std::move(open), solver).run();
}

std::vector<Finding> checkSizes(const query::Query &query) {
  const ir::Kernel &kernel = *query.kernel;
  for (const Requirement &each : requirementsOf(kernel, query.launch.sizes))
    if (folded(each.condition()) != 1U)
      return {{ir::Check::Launch,
               Severity::Error,
               refusalOf(kernel, each, folded(each.amount).value_or(UINT64_MAX)),
               {kernel.locations[kernel.location].position}}};
  return {};
}

} // namespace gpuproof::verify
