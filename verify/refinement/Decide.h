// Runs one stage on a query, for each way in which its arguments may alias.
#pragma once

#include "verify/Stages.h"
#include "verify/Task.h"

namespace gpuproof::verify {

/// Gives proved, bug or unknown.
Decision decide(const Task &task, const Stage &stage);

} // namespace gpuproof::verify
