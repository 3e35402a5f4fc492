// Linear facts about products, quotients and bit operations.
#pragma once

#include "smt/term/Term.h"
#include "support/Limits.h"

namespace gpuproof::smt {

/// Valid formulas that define the quotients, remainders and powers of two in `formula`, and that
/// bound and relate its `BitAnd`s. With them a solver may treat all those atoms as variables.
Term definitionsFor(Term formula);

/// Valid formulas that relate the products in `formula` to each other, and that stay useful when
/// each product is treated as a variable. They are what shows `row * n + column` injective.
Terms productLemmasFor(Term formula, const Limits &limits = {});

} // namespace gpuproof::smt
