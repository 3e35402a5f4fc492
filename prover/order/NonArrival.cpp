#include "prover/order/NonArrival.h"

#include "prover/trace/ProgramOrder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {

llvm::SmallVector<NonArrival, 2> nonArrivalsAt(const Event &event, const Participants &participants,
                                               const ObligationBuilder &builder, Pairing pairing,
                                               Substitution &second) {
  ProgramPoint here(event, &second);
  const size_t nestBegin = loopNestOf(builder.trace, event).first;
  llvm::SmallVector<NonArrival, 2> nonArrivals;
  if (event.guard.has(differingIds(pairing)))
    nonArrivals.push_back({participants.names & negate(second(event.guard)), here,
                           event.loop != nullptr ? nestBegin : nestBegin + 1});
  for (const RolledLoop *loop = event.loop; loop != nullptr && !loop->holds(participants.formedIn);
       loop = loop->parent) {
    if (!loop->continues.has(differingIds(pairing)))
      continue;
    Term left = second(loop->last);
    Term firstWentOn = Substitution(loop->iteration, left)(loop->continues);
    nonArrivals.push_back(
        {participants.names & second(loop->entered) & less(left, loop->iteration) & firstWentOn,
         {loop->iterationEnd + 1, loop->parent, &second},
         loop->parent != nullptr ? nestBegin : loop->end});
  }
  return nonArrivals;
}

EventSet findMissedBarriers(ObligationBuilder &builder) {
  const Pairing pairing = Pairing::WithinBlock;
  Substitution second = builder.trace.launch.exchange(pairing);
  EventSet missed;
  for (const Event &event : builder.trace.events) {
    const auto *barrier = event.as<Barrier>();
    if (barrier != nullptr && barrier->participants.excusesExits() &&
        llvm::any_of(nonArrivalsAt(event, barrier->participants, builder, pairing, second),
                     [&](const NonArrival &nonArrival) {
                       return !builder.refutes(event.guard & nonArrival.formula, pairing,
                                               {{event}, nonArrival.point});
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
