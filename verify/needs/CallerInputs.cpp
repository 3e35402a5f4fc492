#include "verify/needs/CallerInputs.h"

#include "prover/encode/Encode.h"
#include "query/Specialize.h"
#include "smt/term/Polynomial.h"
#include "verify/needs/Spelling.h"

#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Term;
using smt::Terms;

/// One size may be `ModestSize` while the others are `TinySize`, so that a product of many stays
/// small.
constexpr Integer ModestSize = 64;
constexpr Integer TinySize = 4;
constexpr Integer ModestBlockSize = 256;
constexpr Integer MaxInferredSize = 1024;
constexpr Integer LargeSize = smt::twoTo(30);

llvm::MapVector<Term, query::Input> inputsOfLaunch(const ir::Kernel &kernel,
                                                   const prover::Launch &launch) {
  using enum ir::LaunchValue;
  llvm::MapVector<Term, query::Input> inputs;
  for (uint8_t axis = 0; axis < 3; ++axis) {
    inputs.insert({launch.gridSize[axis], ir::LaunchQuery{GridSize, axis}});
    inputs.insert({launch.blockSize[axis], ir::LaunchQuery{BlockSize, axis}});
  }
  for (const ir::ParameterId id : kernel.parameters.ids())
    if (kernel.parameters[id].kind != ir::SourceType::Kind::Float)
      inputs.insert({launch.arguments[id], id});
  inputs.insert({launch.subGroupSize, ir::LaunchQuery{SubGroupSize, 0}});
  inputs.remove_if([](const auto &entry) { return entry.first.is(Kind::Constant); });
  return inputs;
}

/// That a number fits an `int` says nothing of the sizes that a program is meant for.
bool isLimitOfType(const query::Expression &condition) {
  if (condition.width != 1)
    return condition.asConstant() >= uint64_t{INT32_MAX} &&
           condition.asConstant() <= uint64_t{UINT32_MAX};
  return condition.opcode != ir::Opcode::Equal && llvm::any_of(condition.operands, isLimitOfType);
}

/// The variable whose largest value the conjunct gives, if there is one.
Term boundedBy(Term conjunct) {
  const llvm::ArrayRef<Term> cases = conjunct.is(Kind::Or) ? conjunct->operands : conjunct;
  const bool bounds = llvm::all_of(cases, [&](Term each) {
    return (each.is(Kind::AtMost) || each.is(Kind::Equal)) && each[0] == cases.front()[0] &&
           each->value < INT32_MAX;
  });
  return bounds && cases.front()[0].isVariable() ? cases.front()[0] : Term();
}

} // namespace

CallerInputs::CallerInputs(const Task &task, const ir::Kernel &kernel,
                           prover::ObligationBuilder &builder)
    : kernel(kernel), builder(builder), inputs(inputsOfLaunch(kernel, builder.trace.launch)) {
  classify(task);
  auto isLost = [&](const auto &input) {
    const decltype(query::LostInput::input) wanted = input;
    return llvm::any_of(task.query.launch.lost,
                        [&](const query::LostInput &each) { return each.input == wanted; });
  };
  for (const std::pair<smt::Term, query::Input> &each : inputs)
    if (std::visit(isLost, each.second))
      lost.insert(each.first);
}

/// The trace will not do for this, since its bounds on inputs have gone into their ranges, where
/// they cannot be told from those of the device.
void CallerInputs::classify(const Task &task) {
  query::Query statements = task.query;
  llvm::erase_if(statements.assumptions, [](const query::Assumption &assumption) {
    const auto *fact = std::get_if<query::Holds>(&assumption.claim);
    return fact != nullptr && isLimitOfType(fact->condition);
  });
  const ir::Kernel specialized = specialize(statements);
  smt::TermPool pool;
  const auto trace =
      encodePreconditions(pool, analysis::Facts(specialized), task.domain, builder.solver);
  const auto theirs = inputsOfLaunch(specialized, trace->launch);
  const auto ours = [&](Term input) {
    const auto *found = llvm::find_if(inputs, [&](const auto &entry) {
      return theirs.contains(input) && entry.second == theirs.lookup(input);
    });
    return found != inputs.end() ? found->first : Term();
  };

  for (const Term conjunct : conjunctsOf(trace->precondition)) {
    if (const Term input = boundedBy(conjunct); input && ours(input))
      stated.insert(ours(input));
    if (!conjunct.is(Kind::Equal) || conjunct[0].isVariable())
      continue;
    // Launch sizes come first, and the host's own values last.
    Term defined;
    for (const Term input : llvm::make_first_range(theirs))
      if (!defined && ours(input) && !definitions.contains(ours(input)) &&
          smt::magnitude(smt::Polynomial(conjunct[0]).coefficientOf(input)) == 1)
        defined = input;
    for (const Term input : llvm::make_first_range(theirs))
      if (defined && input != defined && ours(input) && contains(conjunct, input))
        definitions[ours(defined)].push_back(ours(input));
  }
}

bool CallerInputs::isClosed(Term term) {
  if (inputs.contains(term) || term->operands.empty())
    return inputs.contains(term) || !term.is(Kind::Apply);
  if (const auto found = closed.find(term); found != closed.end())
    return found->second;
  const bool result = term->tags == 0 && !term.is(Kind::Apply) &&
                      llvm::all_of(term->operands, [&](Term each) { return isClosed(each); });
  return closed[term] = result;
}

Terms CallerInputs::inputsOf(llvm::ArrayRef<Term> terms) const {
  Terms found;
  smt::Subterms subterms;
  for (const Term term : terms)
    subterms.visit(term, [&](Term part) {
      if (inputs.contains(part))
        found.push_back(part);
    });
  llvm::sort(found);
  return found;
}

bool CallerInputs::isOpen(Term input) const {
  return input.isVariable() && inputs.contains(input) && !stated.contains(input) &&
         !definitions.contains(input);
}

bool CallerInputs::isArgument(Term input) const {
  const auto *found = inputs.find(input);
  return found != inputs.end() && std::holds_alternative<ir::ParameterId>(found->second);
}

bool CallerInputs::isVisibleInKernel(Term term) const {
  return llvm::none_of(inputsOf(term), [&](Term input) {
    return isArgument(input) &&
           kernel.parameters[std::get<ir::ParameterId>(inputs.lookup(input))].isOfHost;
  });
}

Terms CallerInputs::openAmong(llvm::ArrayRef<Term> some) const {
  llvm::SetVector<Term> closure(llvm::from_range, some);
  for (size_t done = 0; done < closure.size(); ++done)
    if (!stated.contains(closure[done]))
      closure.insert_range(definitions.lookup(closure[done]));
  return Terms(llvm::make_filter_range(closure, [&](Term input) { return isOpen(input); }));
}

Term CallerInputs::isUpTo(Term input, Integer most) {
  if (!smallest) {
    smallest.emplace();
    if (const smt::Answer any = builder.solver.check(builder.setting());
        any.isSatisfied() && !builder.trace.precondition.isTrue())
      smallest = builder.solver.shrink(builder.setting(), *any.model, openAmong(all()));
  }
  // What only a condition makes large is still no size that anybody stated.
  const bool hasConditions = llvm::any_of(kernel.values, [](const ir::Instruction &each) {
    return each.has<ir::Precondition>() &&
           each.as<ir::Precondition>().origin == ir::Origin::Inferred;
  });
  const Integer least =
      std::min(smallest->evaluate(input), hasConditions ? MaxInferredSize : smt::Infinity);
  const bool isBlockSize = llvm::is_contained(builder.trace.launch.blockSize, input);
  return within(input, {std::min<Integer>(least, 0),
                        std::max({least, most, isBlockSize ? ModestBlockSize : 0})});
}

Term CallerInputs::areModest(llvm::ArrayRef<Term> some) {
  smt::TermPool &pool = builder.setting().pool();
  const Terms open = openAmong(some);
  Terms bounds;
  Terms choices;
  for (const Term chosen : open) {
    bounds.push_back(isUpTo(chosen, ModestSize));
    Terms others;
    for (const Term other : open)
      if (other != chosen)
        others.push_back(isUpTo(other, TinySize));
    choices.push_back(pool.all(others));
  }
  return open.empty() ? pool.truth(true) : pool.all(bounds) & pool.any(choices);
}

Term CallerInputs::areLarge(llvm::ArrayRef<Term> some) {
  Terms bounds;
  for (const Term input : openAmong(some))
    bounds.push_back(isUpTo(input, LargeSize));
  return builder.setting().pool().all(bounds);
}

std::string CallerInputs::spell(Term term, query::Casts casts) const {
  return print(kernel, toExpression(kernel, inputs, term), casts);
}

std::string CallerInputs::spellBound(Term term, Integer limit) const {
  return print(kernel,
               binary(ir::Opcode::SLess, toExpression(kernel, inputs, term),
                      query::constant(64, static_cast<uint64_t>(limit))),
               query::Casts::OfProducts);
}

} // namespace gpuproof::verify
