// How long a copy that a thread makes on its own stays in flight.
#pragma once

#include "prover/order/BarrierIntervals.h"
#include "prover/order/Phases.h"

namespace gpuproof::prover {

/// That the first thread has not waited for its `transfer` when it comes to `later`, whose
/// iteration numbers `second` gives.
Term outlastsOwnWaits(const Trace &trace, Phases &phases, const Event &transfer, const Event &later,
                      Substitution &second);

/// That the first thread had not waited for its `transfer` at any barrier that the second thread
/// passes on its way to `later`.
Term outlastsBarriers(const Trace &trace, Phases &phases, const BarrierIntervals &barriers,
                      const Event &transfer, const Event &later, Substitution &second);

/// That the thread exits without having waited for the group of its `transfer`.
Term outlastsAllWaits(const Trace &trace, const Event &transfer);

/// Whether `transfer` follows `access` wherever the start of the transfer does. A bulk copy needs a
/// proxy fence on the way from an ordinary access.
bool canFollow(const Trace &trace, const Event &access, const Event &transfer);

} // namespace gpuproof::prover
