// OpenCL's asynchronous copies, which a whole block makes, and their events.
//
// A copy moves its data at the call, which is one of the times at which it may. The race detector
// keeps its accesses open until the wait.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// Performs the `Copy` at which `caller` and the rest of its block wait, at one step for each
/// element. Gives its event, or nothing if the block cannot go on.
std::optional<uint64_t> startWorkGroupCopy(Machine &machine, Thread &caller, uint64_t lastStep);
/// Performs the `Wait` at which `caller` and the rest of its block wait.
void waitGroupEvents(Machine &machine, const Thread &caller);
/// For when all threads of the block have exited.
void reportUnfinishedCopies(Machine &machine, const Block &block);

} // namespace gpuproof::interpreter
