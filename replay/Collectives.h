// Computes what shuffles, votes and reductions give.
#pragma once

#include "replay/Machine.h"

namespace gpuproof::replay {

/// Resumes the callers, which wait at collectives of one kind and are in the order of their lanes.
void passCollective(const Machine &machine, llvm::ArrayRef<Thread *> callers);

} // namespace gpuproof::replay
