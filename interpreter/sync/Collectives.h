// Computes what shuffles, votes and reductions give.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// Resumes the callers, which wait at collectives of one kind and are in the order of their lanes.
void passCollective(Machine &machine, llvm::ArrayRef<Thread *> callers);

} // namespace gpuproof::interpreter
