// Mbarriers, whose phases end when all arrivals and all expected bytes are in.
#pragma once

#include "interpreter/Machine.h"

namespace gpuproof::interpreter {

/// These execute the instruction `id`, and return whether the thread has got past it.
bool startPhases(Machine &machine, Thread &thread, ir::ValueId id);
bool arrive(Machine &machine, Thread &thread, ir::ValueId id);
/// Parks the thread if the phase has not ended.
bool awaitPhase(Machine &machine, Thread &thread, ir::ValueId id);
/// Counts the bytes of a `Transfer`, which ends with the current phase.
bool reportToPhase(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id,
                   FlightNumber flight);

/// What the thread is parked at, if that is an mbarrier.
const Mbarrier *awaitedMbarrier(const Machine &machine, const Thread &thread);
/// Resumes the threads whose phase has ended, and returns whether there were any.
bool wakeAfterPhases(Machine &machine, Block &block);

} // namespace gpuproof::interpreter
