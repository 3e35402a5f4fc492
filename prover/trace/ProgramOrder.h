// Program order between events and between iterations.
#pragma once

#include "prover/trace/Trace.h"

namespace gpuproof::prover {

/// The innermost loop around both, or null.
const RolledLoop *commonLoop(const RolledLoop *a, const RolledLoop *b);

/// That `a` comes strictly before `b`, whose iteration numbers `second` gives.
Term precedes(const Event &a, const Event &b, Substitution &second);
/// That the first thread's `a` comes after the second's `b` in program order.
Term follows(const Event &a, const Event &b, Substitution &second);

/// That the two are in the same iteration of each loop around both.
Term inSameIterations(const Event &a, const Event &b, Substitution &second);

/// How an iteration that is reached leads to the next, and how it and the ones after it, `depth` in
/// all, relate to the loop's last.
Term successorFacts(const RolledLoop &loop, unsigned depth);

} // namespace gpuproof::prover
