// Refutes or shrinks a formula by ranges, digits and substitution, with no solver.
#pragma once

#include "smt/term/Term.h"
#include "support/Limits.h"

namespace gpuproof::smt {

/// A formula that `formula` implies, and that nearly always has the same models.
Term presolve(Term formula, const Limits &limits = {});

struct ReducedFormula {
  Term formula;
  /// Each variable that is gone, with its value. That may mention those after it.
  llvm::SmallVector<std::pair<Term, Term>> definitions;
};

/// Replaces each variable with no tag that an equation defines, as the host's facts define sizes.
/// The result is satisfiable just if `formula` is.
ReducedFormula withoutDefinedSizes(Term formula);

} // namespace gpuproof::smt
