// Refutes or shrinks a formula by ranges, digits and substitution, with no solver.
#pragma once

#include "smt/term/Term.h"
#include "support/Limits.h"

namespace gpuproof::smt {

/// A formula that `formula` implies, and that nearly always has the same models.
Term presolve(Term formula, const Limits &limits = {});

} // namespace gpuproof::smt
