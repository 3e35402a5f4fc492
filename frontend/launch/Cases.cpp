// Simplifies a launch by what holds on the way to it, and splits it into cases.
#include "frontend/launch/Cases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::launch {
namespace {

constexpr size_t MaxCases = 16;

llvm::SmallVector<Term *> valuesOf(Launch &launch) {
  llvm::SmallVector<Term *> values;
  for (Sizes *sizes : {&launch.block, &launch.grid, &launch.cluster})
    llvm::append_range(values, llvm::make_pointer_range(*sizes));
  values.push_back(&launch.sharedBytes);
  for (Argument &argument : launch.arguments)
    values.push_back(&argument.value);
  for (Argument &argument : launch.arguments)
    if (argument.allocated)
      values.push_back(&*argument.allocated);
  return values;
}

void learn(Terms &terms, Term condition, Substitution &known) {
  const auto opposite = terms.negated(condition);
  known[opposite.value_or(condition)] = terms.truth(!opposite);
  if (const Node &node = terms[condition];
      node.opcode == Opcode::Equal && terms.constantOf(node.operands[1]))
    known.try_emplace(node.operands[0], node.operands[1]);
}

/// Returns false if the conditions contradict each other.
bool simplify(Terms &terms, Launch &launch) {
  // Each condition is simplified by the others before it, in both orders, so none by itself.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Term> simpler;
    Substitution known;
    for (const Term condition : llvm::reverse(launch.conditions)) {
      Substitution scratch = known;
      const size_t first = simpler.size();
      terms.appendConjuncts(terms.rewrite(condition, scratch), simpler);
      for (const Term conjunct : llvm::drop_begin(simpler, first))
        learn(terms, conjunct, known);
    }
    if (llvm::is_contained(simpler, terms.truth(false)))
      return false;
    launch.conditions = std::move(simpler);
  }
  Substitution known;
  for (const Term condition : launch.conditions)
    learn(terms, condition, known);
  for (Term *value : valuesOf(launch))
    *value = terms.rewrite(*value, known);
  return true;
}

TermSet unknownsOf(Terms &terms, Launch &launch) {
  TermSet unknowns;
  for (const Term *value : valuesOf(launch))
    unknowns.insert_range(terms.unknownsOf(*value));
  return unknowns;
}

/// Adds the invariants of loops, and drops the conditions that are about other things.
void focus(Terms &terms, Launch &launch) {
  TermSet relevant = unknownsOf(terms, launch);
  const auto isRelevant = [&](Term condition) {
    return llvm::any_of(terms.unknownsOf(condition),
                        [&](Term unknown) { return relevant.contains(unknown); });
  };
  std::vector<Term> conjuncts;
  for (const Term condition : launch.conditions)
    terms.appendConjuncts(condition, conjuncts);
  TermSet mentioned = relevant;
  for (const Term condition : conjuncts)
    mentioned.insert_range(terms.unknownsOf(condition));
  TermSet results;
  for (const Term unknown : mentioned)
    if (const auto invariant = terms.about(unknown).invariant;
        invariant && isRelevant(*invariant)) {
      terms.appendConjuncts(*invariant, conjuncts);
      results.insert(unknown);
    }
  relevant.insert_range(results);
  llvm::erase_if(conjuncts, std::not_fn(isRelevant));
  launch.conditions = std::move(conjuncts);
}

std::optional<Term> choiceIn(Terms &terms, Launch &launch) {
  for (const Term *value : valuesOf(launch)) {
    const Node &node = terms[terms.splitPointer(*value).first];
    if (node.opcode == Opcode::Select && (node.holdsAddress || terms.isChoiceOfConstants(*value)))
      return node.operands[0];
  }
  return std::nullopt;
}

} // namespace

std::vector<Launch> casesOf(Terms &terms, const Launch &launch) {
  std::vector<Launch> cases;
  std::deque<Launch> pending{launch};
  focus(terms, pending.front());
  for (size_t splits = 0; !pending.empty(); pending.pop_front()) {
    Launch &next = pending.front();
    if (!simplify(terms, next))
      continue;
    const auto choice = choiceIn(terms, next);
    if (!choice || ++splits >= MaxCases) {
      cases.push_back(std::move(next));
      continue;
    }
    for (const Term outcome : {*choice, terms.negation(*choice)})
      pending.emplace_back(next).conditions.push_back(outcome);
  }
  return cases;
}

} // namespace gpuproof::frontend::launch
