// What a set of facts says about the ranges of terms, found without a solver.
#pragma once

#include "smt/term/Polynomial.h"

#include "llvm/ADT/MapVector.h"

namespace gpuproof::smt {

enum class Extremum : uint8_t { Minimum, Maximum };

/// Empty unless the term is a choice of the lesser or the greater of its arms.
std::optional<Extremum> extremumOf(Term choice);

/// Every answer holds under all assignments that satisfy the facts.
class KnownBounds {
public:
  explicit KnownBounds(Term facts);

  /// Whether the facts were seen to contradict each other.
  bool isContradictory() const { return contradictory; }
  /// The polynomials and atoms that the facts bound, which are primitive as in a literal.
  const llvm::MapVector<Term, Interval> &bounds() const { return known; }

  Interval rangeOf(Term term);
  /// A simpler term with the same value.
  Term simplify(Term term);
  /// Simplifies the root alone, which is enough when the operands are simple already.
  Term refine(Term term);
  bool proves(Term formula) { return decide(formula) == true; }

  Term div(Term a, Term b);
  Term mod(Term a, Term b);

private:
  void assume(Term formula);
  bool tighten(Term primitive, Interval range);
  bool propagate(Term primitive, Interval range);
  Interval rangeOfSum(Term sum);
  std::optional<bool> decide(Term formula);
  /// The quotient of `a` and `b`, if the ranges determine it up to the form of `a`.
  Term evidentQuotient(Term a, Term b);

  llvm::MapVector<Term, Interval> known;
  /// Those of `known` that are sums.
  llvm::SmallVector<std::pair<Term, Polynomial>, 0> relations;
  /// The facts that no bound expresses.
  llvm::DenseSet<Term> truths;
  llvm::DenseMap<Term, Interval> ranges;
  llvm::DenseMap<Term, Term> simplified;
  unsigned depth = 0;
  /// How many further sums the search for one sum's range may still look at.
  unsigned stepsLeft = 0;
  bool contradictory = false;
};

} // namespace gpuproof::smt
