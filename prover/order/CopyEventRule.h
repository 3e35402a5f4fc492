// When a copy is still in flight.
#pragma once

#include "prover/trace/ProgramOrder.h"

namespace gpuproof::prover {

/// That no wait names `event` between the first thread's `copy` and the second's `until`, or else
/// the end of the kernel. The second thread has iteration numbers of its own.
///
/// All threads of a block make the same waits, or there is a divergence. Only the waits of the next
/// few iterations are named, which makes the condition weaker, never wrong.
Term isInFlight(const Trace &trace, const Event &copy, Term event, const Event *until);

} // namespace gpuproof::prover
