// Decides formulas, by the cheapest means that works.
#pragma once

#include "smt/solver/Environment.h"

namespace gpuproof::smt {

class Solver {
public:
  explicit Solver(Environment &environment) : environment(environment) {}

  Environment &environment;

  /// How hard to try before answering "unknown".
  enum class Effort : uint8_t {
    /// As `Low`, and products go no further than linear arithmetic.
    Minimal,
    Low,
    Normal,
    High,
  };
  Effort effort = Effort::Normal;

  /// Whether ranges and rewriting alone refute the formula.
  bool refutesCheaply(Term formula);
  /// The values that a conjunct of `formula` lists for `variable`, as for a power of two.
  std::vector<Integer> listedValues(Term formula, Term variable) const;
  Answer check(Term formula);
  /// A model of `formula` in which each of `goals` in turn is as near to 0 as can be found.
  Model shrink(Term formula, Model model, llvm::ArrayRef<Term> goals);

  /// Throws `LimitReached` once the deadline has passed.
  void checkDeadline() const;

private:
  size_t wasteLeft() const;
  Term presolved(Term formula);
  Answer decide(Term formula, unsigned splitsLeft);
  bool refutesByDigits(Term formula);
  std::optional<Answer> splitCases(Term formula, unsigned splitsLeft);
  std::optional<Answer> splitResidues(Term formula, unsigned splitsLeft);
  Answer ask(Term formula, Theory theory, unsigned limit = UINT_MAX);

  llvm::DenseMap<Term, Term> presolvedForms;
  llvm::DenseMap<Term, Answer> answers;
};

/// Steers a model by soft constraints, of which the earlier count for more.
struct ModelSteering {
  Solver &solver;
  /// With the soft constraints that were met.
  Term formula;
  /// Of `formula`, once one is known.
  std::optional<Model> model;

  /// Adds `wish` to the formula if a model of both is found, and returns whether it was.
  bool prefer(Term wish);
};

} // namespace gpuproof::smt
