#include "host/state/PathCondition.h"

namespace gpuproof::host {
namespace {

using Step = PathCondition::Step;

size_t depthOf(const Step *step) { return step != nullptr ? step->depth : 0; }

/// Such as the test of an error code.
bool isOnlyOfLibraries(const Terms &terms, Term condition) {
  return llvm::all_of(terms.unknownsOf(condition), [&](Term each) {
    const Unknown &unknown = terms.about(each);
    return unknown.origin == Unknown::Origin::Lost && unknown.sources.empty() &&
           unknown.site.cause == ir::Loss::Cause::LibraryCall;
  });
}

/// The conjunctions of the steps' conditions and of their facts. The first step is where two paths
/// part, so it stays in both.
std::pair<Term, Term> conjoin(Terms &terms, llvm::ArrayRef<const Step *> latestFirst) {
  llvm::SmallVector<Term> conditions;
  llvm::SmallVector<Term> facts;
  for (const Step *step : llvm::reverse(latestFirst)) {
    conditions.push_back(step->condition);
    if (facts.empty() || !isOnlyOfLibraries(terms, step->fact))
      facts.push_back(step->fact);
  }
  return {terms.all(conditions), terms.all(facts)};
}

} // namespace

Term PathCondition::decide(Terms &terms, Term condition) const {
  if (last == nullptr || terms.constantOf(condition))
    return condition;
  if (const auto opposite = terms.negated(condition))
    return terms.negation(decide(terms, *opposite));
  if (const std::optional<Term> known = last->values.lookup(condition))
    return *known;
  const Node &node = terms[condition];
  if (llvm::is_contained({Opcode::Equal, Opcode::SLess, Opcode::ULess}, node.opcode)) {
    const auto valueOf = [&](Term term) { return last->values.lookup(term).value_or(term); };
    if (const Term known =
            terms.make(node.opcode, 1, {valueOf(node.operands[0]), valueOf(node.operands[1])});
        terms.constantOf(known))
      return known;
  }
  return condition;
}

void PathCondition::add(Terms &terms, Steps &steps, Term condition, Term openLoops) {
  push(terms, steps, condition, condition, openLoops);
}

void PathCondition::push(Terms &terms, Steps &steps, Term condition, Term fact, Term openLoops) {
  Step &step = steps.emplace_back(last != nullptr ? *last : Step());
  step.previous = last;
  step.depth = depthOf(last) + 1;
  step.condition = condition;
  step.fact = fact;
  last = &step;

  std::vector<Term> parts{condition};
  terms.appendConjuncts(condition, parts);
  for (const Term part : parts) {
    const auto opposite = terms.negated(part);
    step.values.edit(opposite.value_or(part)) = terms.truth(!opposite);
    if (const Node &node = terms[part];
        node.opcode == Opcode::Equal && terms.constantOf(node.operands[1]))
      step.values.edit(node.operands[0]) = node.operands[1];
  }

  TermSet subjects = terms.unknownsOf(fact);
  const auto isOfOpenLoop = [&](Term each) {
    return terms.about(each).isOfLoop && each >= openLoops;
  };
  if (llvm::any_of(subjects, isOfOpenLoop))
    subjects.remove_if(std::not_fn(isOfOpenLoop));
  else
    for (const Term each : TermSet(subjects))
      subjects.insert_range(terms.about(each).sources);
  for (const Term each : subjects)
    step.latest.edit(each) = &step;
}

Term PathCondition::join(Terms &terms, Steps &steps, const PathCondition &other, Term openLoops) {
  llvm::SmallVector<const Step *> own;
  llvm::SmallVector<const Step *> others;
  for (const Step *theirs = other.last; last != theirs;)
    if (depthOf(last) >= depthOf(theirs))
      own.push_back(std::exchange(last, last->previous));
    else
      others.push_back(std::exchange(theirs, theirs->previous));

  const auto [ownPaths, ownFacts] = conjoin(terms, own);
  const auto [otherPaths, otherFacts] = conjoin(terms, others);
  if (const Term either = terms.any({ownPaths, otherPaths}); either != terms.truth(true))
    push(terms, steps, either, terms.any({ownFacts, otherFacts}), openLoops);

  if (own.empty() || others.empty())
    return terms.lost(1, ir::Loss::Cause::Complexity);
  for (const Step *step : llvm::reverse(own))
    if (other.holds(terms, terms.negation(step->condition)))
      return step->condition;
  return terms[ownPaths].size <= terms[otherPaths].size ? ownPaths : terms.negation(otherPaths);
}

std::vector<Term> PathCondition::since(const PathCondition &earlier) const {
  std::vector<Term> facts;
  for (const Step *step = last; depthOf(step) > depthOf(earlier.last); step = step->previous)
    facts.push_back(step->fact);
  std::ranges::reverse(facts);
  return facts;
}

std::vector<Term> PathCondition::latest(size_t count) const {
  std::vector<Term> facts;
  for (const Step *step = last; step != nullptr && facts.size() < count; step = step->previous)
    facts.push_back(step->fact);
  return facts;
}

void PathCondition::forEachAbout(Term unknown, llvm::function_ref<bool(Term)> visit) const {
  for (const Step *step = last; step != nullptr; step = step->previous) {
    step = step->latest.lookup(unknown);
    if (step == nullptr || !visit(step->fact))
      return;
  }
}

} // namespace gpuproof::host
