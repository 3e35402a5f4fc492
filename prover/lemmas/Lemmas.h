// Facts about a trace that the encoder's one walk does not find.
#pragma once

#include "analysis/Facts.h"
#include "prover/obligation/ObligationBuilder.h"

#include <set>

namespace gpuproof::prover {

/// Makes the builder use the `distinct` and `sorted` directives, and that new events differ.
void relateInputs(const ir::Kernel &kernel, ObligationBuilder &builder);

/// Makes the builder use that the fetch-adds on a counter give different results. A counter joins
/// `assumedNotToWrap` when a formula leans on that.
void relateAtomicCounters(const analysis::Facts &facts, ObligationBuilder &builder,
                          std::set<ir::ObjectId> &assumedNotToWrap);

/// Adds facts about the loop variables that have no closed form: guesses that survive induction.
/// False if there are none.
bool inferInvariants(ObligationBuilder &builder);

} // namespace gpuproof::prover
