// Tests of one input for one value, such as those by which a kernel chooses between layouts.
#pragma once

#include "smt/term/Term.h"

namespace gpuproof::smt {

/// Whether the formula tests a variable with no tags for one value.
bool testsFlag(Term formula);

/// The first test of a flag that chooses between terms with tags, or between factors of one. Null
/// if there is none.
Term flagChoiceIn(Term term);

} // namespace gpuproof::smt
