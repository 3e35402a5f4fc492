// The asynchronous copies that CUDA's threads start, and the groups in which they await them.
//
// A copy moves its data at the call, which is one of the times at which it may. The race
// detector keeps its accesses open until it is completed.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// Performs the `Transfer` of the first caller, which is `id`. Any others are waiting at a
/// cooperative one with the same arguments. Returns whether they can go on.
bool startAsyncCopy(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id);
void waitGroup(Machine &machine, Thread &thread, ir::Completion completion, int64_t group);
/// Of a block that has exited.
void reportUnfinishedAsyncCopies(Machine &machine, const Block &block);

} // namespace gpuproof::interpreter
