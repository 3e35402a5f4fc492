#include "prover/obligation/Blame.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::prover {
namespace {

/// The subterms that decide the value of `formula` in the model: of a choice only the arm that is
/// taken, and of a connective that one operand decides only that operand.
llvm::SetVector<Term> decisiveSubterms(Term formula, const Model &model) {
  llvm::SetVector<Term> found;
  found.insert(formula);
  for (size_t done = 0; done < found.size(); ++done) {
    const Term term = found[done];
    llvm::ArrayRef<Term> operands = term->operands;
    if (term.is(Kind::Ite)) {
      found.insert(term[model.satisfies(term[0]) ? 1 : 2]);
      operands = operands.take_front();
    } else if (term.is(Kind::And) || term.is(Kind::Or)) {
      const Term *deciding = llvm::find_if(
          operands, [&](Term each) { return model.satisfies(each) == term.is(Kind::Or); });
      if (deciding != operands.end())
        operands = *deciding;
    }
    found.insert_range(operands);
  }
  return found;
}

std::optional<Approximated> firstIn(const Trace &trace, Term formula, const Model &model) {
  std::optional<Approximated> first;
  for (const Term term :
       unlessTooLarge([&] { return decisiveSubterms(formula, model); }, llvm::SetVector<Term>()))
    if (const auto found = trace.approximations.find(term->symbol);
        found != trace.approximations.end() && (!first || found->second.kind < first->kind))
      first = found->second;
  return first;
}

} // namespace

std::optional<Approximated> findApproximation(const Trace &trace, const ProofObligation &obligation,
                                              const Counterexample &counterexample) {
  assert(counterexample.answer.isSatisfied());
  // To order two accesses, a release must come after one of them.
  if (obligation.check == ir::Check::Race && obligation.otherEvent != nullptr)
    for (const auto &[position, release] : trace.releases)
      for (const Event *access : {obligation.event, obligation.otherEvent})
        if (position >= trace.positionOf(*access) || access->loop != nullptr)
          return release;
  const Model &model = *counterexample.answer.model;
  for (const Term formula : {counterexample.violation, counterexample.formula})
    if (const std::optional<Approximated> found = firstIn(trace, formula, model))
      return found;
  if (counterexample.approximation)
    return Approximated{*counterexample.approximation};
  return std::nullopt;
}

} // namespace gpuproof::prover
