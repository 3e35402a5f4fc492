// The order in which proofs, conditions and witnesses are looked for.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// Gives any of the four verdicts, with the findings to report.
Decision runStages(const Task &task);

} // namespace gpuproof::verify
