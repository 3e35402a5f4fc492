// Mbarriers, whose phases end when all arrivals and all expected bytes are in.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// These execute the instruction `id`, and return whether the thread has got past it.
bool initMbarrier(Machine &machine, Thread &thread, ir::ValueId id);
bool arriveAtMbarrier(Machine &machine, Thread &thread, ir::ValueId id);
/// Parks the thread if the phase has not ended.
bool waitForMbarrier(Machine &machine, Thread &thread, ir::ValueId id);
/// Counts the bytes of a `AsyncCopy`, which ends with the current phase.
bool completeTx(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id, CopyId flight);

/// What the thread is parked at, if that is an mbarrier.
const Mbarrier *awaitedMbarrier(const Machine &machine, const Thread &thread);
/// Resumes the threads whose phase has ended, and returns whether there were any.
bool wakeAfterPhases(Machine &machine, Block &block);

} // namespace gpuproof::interpreter
