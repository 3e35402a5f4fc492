#include "prover/checks/Absences.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {

llvm::SmallVector<Absence, 2> absencesFrom(const Event &event, const Party &party,
                                           const Inquiry &inquiry, Pairing pairing,
                                           Substitution &second) {
  Viewpoint here = Inquiry::at(event, &second);
  auto futureIn = [&](const RolledLoop *loop, size_t otherwise) {
    for (; loop != nullptr; loop = loop->parent)
      otherwise = loop->begin;
    return otherwise;
  };
  llvm::SmallVector<Absence, 2> absences;
  if (event.guard.has(differingIds(pairing)))
    absences.push_back({party.names & negate(second(event.guard)), here,
                        futureIn(event.loop, inquiry.positionOf(event) + 1)});
  for (const RolledLoop *loop = event.loop; loop != nullptr && !loop->holds(party.formedIn);
       loop = loop->parent) {
    if (!loop->continues.has(differingIds(pairing)))
      continue;
    Term left = second(loop->last);
    Term firstWentOn = Substitution(loop->iteration, left)(loop->continues);
    absences.push_back(
        {party.names & second(loop->entered) & less(left, loop->iteration) & firstWentOn,
         {loop->iterationEnd + 1, loop->parent, &second},
         futureIn(loop->parent, loop->end)});
  }
  return absences;
}

EventSet findMissedBarriers(Inquiry &inquiry) {
  const Pairing pairing = Pairing::WithinBlock;
  Substitution second = inquiry.trace.launch.exchange(pairing);
  EventSet missed;
  for (const Event &event : inquiry.trace.events) {
    const auto *barrier = event.as<Barrier>();
    if (barrier != nullptr && barrier->party.excusesExits() &&
        llvm::any_of(absencesFrom(event, barrier->party, inquiry, pairing, second),
                     [&](const Absence &absence) {
                       return !inquiry.refutes(event.guard & absence.formula, pairing,
                                               {Inquiry::at(event), absence.viewpoint});
                     }))
      missed.insert(&event);
  }
  return missed;
}

/// It may have left one of the loops around the barrier long before. The first test of each loop
/// implies the second, and is trivial where the loop is uniform.
Term otherComesTo(const Event &barrier, Substitution &other) {
  Terms holds{other(barrier.guard)};
  for (const RolledLoop *loop = barrier.loop; loop != nullptr; loop = loop->parent)
    holds.push_back(lessOrEqual(loop->last, other(loop->last)) |
                    lessOrEqual(loop->iteration, other(loop->last)));
  return barrier.guard.pool().all(holds);
}

} // namespace gpuproof::prover
