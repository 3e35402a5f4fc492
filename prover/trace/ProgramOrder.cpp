#include "prover/trace/ProgramOrder.h"

namespace gpuproof::prover {

const RolledLoop *commonLoop(const RolledLoop *a, const RolledLoop *b) {
  while (a != nullptr && !a->holds(b))
    a = a->parent;
  return a;
}

std::pair<size_t, size_t> loopNestOf(const Trace &trace, const Event &event) {
  std::pair<size_t, size_t> nest{trace.positionOf(event), trace.positionOf(event) + 1};
  for (const RolledLoop *loop = event.loop; loop != nullptr; loop = loop->parent)
    nest = {loop->begin, loop->end};
  return nest;
}

Substitution otherIterations(const RolledLoop *loop) {
  Substitution renaming;
  for (; loop != nullptr; loop = loop->parent)
    renaming.set(loop->iteration, loop->otherIteration);
  return renaming;
}

Term precedes(Instance a, Instance b) {
  Term holds = a.event.guard.pool().truth(a.event.sequence < b.event.sequence);
  for (auto *loop = commonLoop(a.event.loop, b.event.loop); loop != nullptr; loop = loop->parent) {
    const Term lead = b(loop->iteration) - a(loop->iteration);
    holds = atLeast(lead, 1) | (atLeast(lead, 0) & holds);
  }
  return holds;
}

Term inSameIterations(Instance a, Instance b) {
  Terms holds;
  for (auto *loop = commonLoop(a.event.loop, b.event.loop); loop != nullptr; loop = loop->parent)
    holds.push_back(equal(a(loop->iteration), b(loop->iteration)));
  return a.event.guard.pool().all(holds);
}

/// For a loop that never ends, `last` may be taken to lie beyond all the iterations in question.
Term successorFacts(const RolledLoop &loop, unsigned depth) {
  Term k = loop.iteration;
  Substitution next(k, k + 1);
  Term ifContinued = less(k, loop.last);
  for (const Recurrence &recurrence : loop.recurrences)
    ifContinued = ifContinued & equal(next(recurrence.current), recurrence.next);
  if (depth > 1)
    ifContinued = ifContinued & next(successorFacts(loop, depth - 1));
  return ite(loop.continues, ifContinued, equal(k, loop.last));
}

Term successorFacts(const RolledLoop *loop, TermPool &pool) {
  return loop != nullptr ? successorFacts(*loop, 1) & successorFacts(loop->parent, pool)
                         : pool.truth(true);
}

} // namespace gpuproof::prover
