// Guesses what a user can do about a fault.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"
#include "query/Query.h"
#include "result/Advice.h"

namespace gpuproof::verify {

/// May run the kernel again, on a variant of the `scenario` that showed the race.
std::vector<result::Advice> adviseOnRace(const analysis::Facts &facts, const query::Query &query,
                                         const interpreter::Scenario &scenario,
                                         const interpreter::Race &race);

// The `culprits` are the two addresses of a race, or the one value that is at fault otherwise.

/// Names an input buffer, or an atomic, that they depend on.
std::optional<result::Advice> adviseOnData(const analysis::Facts &facts,
                                           llvm::ArrayRef<ir::ValueId> culprits);

/// Names the unconstrained arguments that they depend on.
std::optional<result::Advice> adviseOnArguments(const analysis::Facts &facts,
                                                const query::Query &query,
                                                llvm::ArrayRef<ir::ValueId> culprits);

} // namespace gpuproof::verify
