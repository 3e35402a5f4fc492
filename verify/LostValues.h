// Finds out whether a fault needs particular values of what was lost in reading the host code.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// Asks again with a round number for each lost size, as far as the host's facts admit one. A fault
/// that does not show there is left as a warning, since the program may never make its run.
void doubtFaultsOfLostValues(const Task &task, Decision &decision,
                             llvm::function_ref<Decision(const Task &)> decide);

} // namespace gpuproof::verify
