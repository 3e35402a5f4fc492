#include "prover/trace/ProgramOrder.h"

namespace gpuproof::prover {
namespace {

/// `direction` is 1 if `b` is to be the later one, and -1 if `a` is.
Term isAhead(const Event &a, const Event &b, Substitution &second, Integer direction) {
  Term holds = a.guard.pool().truth((Integer{b.sequence} - a.sequence) * direction > 0);
  for (const RolledLoop *loop = commonLoop(a.loop, b.loop); loop != nullptr; loop = loop->parent) {
    Term lead = (second(loop->iteration) - loop->iteration) * direction;
    holds = atLeast(lead, 1) | (atLeast(lead, 0) & holds);
  }
  return holds;
}

} // namespace

const RolledLoop *commonLoop(const RolledLoop *a, const RolledLoop *b) {
  while (a != nullptr && !a->holds(b))
    a = a->parent;
  return a;
}

Term precedes(const Event &a, const Event &b, Substitution &second) {
  return isAhead(a, b, second, 1);
}

Term follows(const Event &a, const Event &b, Substitution &second) {
  return isAhead(a, b, second, -1);
}

Term inSameIterations(const Event &a, const Event &b, Substitution &second) {
  Terms holds;
  for (const RolledLoop *loop = commonLoop(a.loop, b.loop); loop != nullptr; loop = loop->parent)
    holds.push_back(equal(loop->iteration, second(loop->iteration)));
  return a.guard.pool().all(holds);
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

} // namespace gpuproof::prover
