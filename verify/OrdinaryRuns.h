// Looks for faults by running the kernel at small, likely launches, which needs no proof and so
// does not depend on how far the prover came.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// Makes the decision a bug if a fault shows at an ordinary launch, and goes away at none that a
/// condition could ask for. Has a time limit of its own.
void addOrdinaryFaults(const Task &task, Decision &decision);

} // namespace gpuproof::verify
