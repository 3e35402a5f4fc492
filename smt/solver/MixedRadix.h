// Reads quotients and remainders by sizes as the digits of a number in a mixed radix.
#pragma once

#include "smt/term/Term.h"
#include "support/Limits.h"

namespace gpuproof::smt {

/// A presolved formula in which each such digit is a variable, or null if there is none. It is
/// weaker: each model of `formula` extends to one of it.
Term withDigitsAsVariables(Term formula, const Limits &limits);

} // namespace gpuproof::smt
