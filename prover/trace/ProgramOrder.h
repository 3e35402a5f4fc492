// Program order: by the iteration numbers of the common loops, and then by the place in the trace.
// It also compares the events of two threads, whether or not anything makes them keep to it.
#pragma once

#include "prover/trace/Trace.h"

namespace gpuproof::prover {

/// An event as one thread runs it in one iteration.
struct Instance {
  Instance(const Event &event, Substitution *thread = nullptr) : event(event), thread(thread) {}

  /// A term of the trace, with this thread's ids and iteration numbers.
  Term operator()(Term term) const { return thread != nullptr ? (*thread)(term) : term; }

  const Event &event;
  /// Null for the first thread.
  Substitution *thread;
};

/// The innermost loop around both, or null.
const RolledLoop *commonLoop(const RolledLoop *a, const RolledLoop *b);

/// The positions in the trace of the outermost loop around the event, or else of the event alone.
std::pair<size_t, size_t> loopNestOf(const Trace &trace, const Event &event);

/// The first thread again, with other iteration numbers in the loops around `loop`.
Substitution otherIterations(const RolledLoop *loop);

/// That `a` comes strictly before `b`.
Term precedes(Instance a, Instance b);

/// That the two are in the same iteration of each loop around both.
Term inSameIterations(Instance a, Instance b);

/// How an iteration that is reached leads to the next, and how it and the ones after it, `depth` in
/// all, relate to the loop's last.
Term successorFacts(const RolledLoop &loop, unsigned depth);
/// The same with a depth of 1, for this loop, which may be null, and each around it.
Term successorFacts(const RolledLoop *loop, TermPool &pool);

} // namespace gpuproof::prover
