// Guesses what a user can do about a fault.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"
#include "query/Query.h"
#include "result/Finding.h"
#include "verify/findings/WitnessVariations.h"

namespace gpuproof::verify {

/// May run the kernel again, on a variant of the `scenario` that showed the race.
std::vector<result::Advice> adviseOnRace(const analysis::Facts &facts, const query::Query &query,
                                         const interpreter::Scenario &scenario,
                                         const interpreter::Race &race);

// The `culprits` are the two addresses of a race, or the one value that is at fault otherwise.

/// Names an input buffer, or an atomic, that they depend on.
std::optional<result::Advice> adviseOnData(const analysis::Facts &facts,
                                           llvm::ArrayRef<ir::ValueId> culprits);

/// As that for a race, unless it shows whatever the buffer holds.
std::optional<result::Advice> adviseOnRacingData(const WitnessVariations &witness,
                                                 llvm::ArrayRef<ir::ValueId> addresses);

/// Names a table of indices, offsets or counts that has to be malformed for the fault to show.
std::optional<result::Advice> adviseOnTables(const WitnessVariations &witness);

/// Names the unconstrained arguments that they depend on.
std::optional<result::Advice> adviseOnArguments(const analysis::Facts &facts,
                                                const query::Query &query,
                                                llvm::ArrayRef<ir::ValueId> culprits);

/// Leaves only those arguments in the advice whose values the witness needs, or else names a lost
/// value or a small stride that it needs.
void nameNeededArguments(const WitnessVariations &witness, std::vector<result::Advice> &advice);

/// Whether the fault's advice names a lost value, or one of an open input that few callers pass.
/// Such a fault is no bug, even where no condition proves the kernel.
bool isInDoubt(const result::Finding &fault);

/// Whether it is an `assert(false)` in an instance of a template that comes to no result without
/// passing one. That is how a template turns away types that it, or this build, does not support.
bool marksUnsupportedInstance(const analysis::Facts &facts, ir::ValueId assertion);

} // namespace gpuproof::verify
