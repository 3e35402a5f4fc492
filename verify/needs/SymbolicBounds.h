// Bounds an index by an expression of the arguments and the launch's sizes.
#pragma once

#include "smt/term/NonNegativity.h"
#include "verify/needs/CallerInputs.h"

#include <map>

namespace gpuproof::verify {

/// This is Fourier-Motzkin elimination for polynomials. If `f >= 0` is a fact and `m >= 0`, then
/// `p <= p + m * f`, and each step picks `m` so as to cancel one monomial that is not closed. So
/// every bound holds by construction, wherever the facts do. Of those found, the one that is
/// smallest at ordinary sizes is given.
class SymbolicBounds {
public:
  SymbolicBounds(CallerInputs &inputs, const prover::Launch &launch, smt::Environment &environment);

  /// Closed, or null if none was found.
  smt::Term upper(smt::Term term, smt::Term facts);
  smt::Term lower(smt::Term term, smt::Term facts) {
    const smt::Term bound = upper(-term, facts);
    return bound ? -bound : bound;
  }

  smt::KnownBounds &known(smt::Term facts) { return contextOf(facts).known; }
  /// A no may only mean that it was not seen.
  bool isAtMost(smt::Term a, smt::Term b, smt::Term facts);
  smt::Term maximum(smt::Term a, smt::Term b, smt::Term facts);

private:
  struct Context {
    explicit Context(smt::Term facts) : facts(facts), known(facts) {}
    smt::Term facts;
    smt::KnownBounds known;
    /// Polynomials that are not closed, and not negative. Collected on first use.
    std::optional<smt::Terms> inequalities;
    llvm::DenseMap<smt::Term, smt::Term> bounds;
  };

  Context &contextOf(smt::Term facts) { return contexts.try_emplace(facts, facts).first->second; }
  const smt::Terms &inequalitiesOf(Context &context);
  smt::Terms inequalitiesAbout(smt::Term atom, Context &context);
  smt::Term bound(smt::Term term, Context &context);
  smt::Term eliminate(smt::Term sum, Context &context);
  smt::Term split(smt::Term sum, smt::Term choice, Context &context);
  smt::Term tighter(smt::Term a, smt::Term b) const;

  CallerInputs &inputs;
  const prover::Launch &launch;
  smt::Environment &environment;
  smt::Model ordinarySizes;
  std::map<smt::Term, Context> contexts;
  size_t steps = 0;
};

/// The conjuncts that both formulas have.
smt::Term commonPartOf(smt::Term a, smt::Term b);

} // namespace gpuproof::verify
