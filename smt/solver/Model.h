// Values for the variables and uninterpreted applications of a formula.
#pragma once

#include "smt/term/Term.h"
#include "support/UnknownReason.h"

#include "llvm/ADT/MapVector.h"

namespace gpuproof::smt {

class Model {
public:
  /// Sets the function at the arguments' present values, unless it is set there already.
  void assign(Term application, Integer value);
  /// The arguments of these applications are constants.
  const llvm::MapVector<Term, Integer> &assignments() const { return assigned; }

  /// What is unassigned takes the value of its range that is nearest to 0. A formula gives 0 or 1.
  Integer evaluate(Term term) const;
  bool satisfies(Term formula) const { return evaluate(formula) != 0; }

private:
  Term fold(Term term, llvm::DenseMap<Term, Term> &done) const;

  llvm::MapVector<Term, Integer> assigned;
};

enum class Satisfiability : uint8_t { Unsatisfiable, Satisfiable, Unknown };

struct Answer {
  Satisfiability status = Satisfiability::Unknown;
  /// If the status is unknown, this may still hold a model of a weaker formula.
  std::optional<Model> model = {};
  /// Means something only if the status is unknown.
  UnknownReason reason = UnknownReason::IncompleteTheory;

  bool isRefuted() const { return status == Satisfiability::Unsatisfiable; }
  bool isSatisfied() const { return status == Satisfiability::Satisfiable; }
};

} // namespace gpuproof::smt
