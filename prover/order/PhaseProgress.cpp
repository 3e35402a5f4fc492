// Rules out the common deadlocks at named barriers and mbarriers: a missing arrival, and two
// threads that wait for each other. No edge of happens-before rests on this.
#include "prover/order/Phases.h"
#include "prover/trace/History.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

const Participants *participantsOf(const Event &event) {
  if (const auto *barrier = event.as<Barrier>())
    return &barrier->participants;
  const auto *call = event.as<Collective>();
  return call != nullptr ? &call->participants : nullptr;
}

} // namespace

void Phases::checkProgress() {
  for (Usage &usage : usages)
    for (const Event *event : users)
      if (event->as<WaitPhase>() != nullptr && !checkProgress(usage, *event))
        return;
}

Term Phases::Usage::holdsUp(Term phase, Instance point) {
  const Term arrived = point(arrivals.before(point.event));
  Term isDue = lessOrEqual(arrived, phase);
  if (copiesLate)
    isDue = isDue | (equal(arrived, phase + 1) & atLeast(point(owed.before(point.event)), 1));
  return point(members.isMember) & isDue;
}

/// That no member ends without the arrival that is waited for, or waits for this thread first.
bool Phases::checkProgress(Usage &usage, const Event &wait) {
  const Pairing pairing = Pairing::WithinBlockOrSame;
  Term isHere = uses(wait, usage.barrier);
  if (isHere.isFalse())
    return true;
  isHere = isHere & successorFacts(wait.loop, pool);
  Substitution atEnd = builder.secondThread(pairing, nullptr);
  if (!refute(Hazard::ExitWithoutArrival,
              isHere & atEnd(usage.members.isMember) &
                  lessOrEqual(atEnd(usage.arrivals.atEnd()), usage.ended(wait)),
              pairing, {{wait}, {EndOfThread, nullptr, &atEnd}}))
    return false;
  for (const Event *other : users)
    for (Usage &theirs : usages) {
      if (other->as<WaitPhase>() == nullptr || other < &wait ||
          uses(*other, theirs.barrier).isFalse())
        continue;
      Substitution second = builder.secondThread(pairing, other->loop);
      const Term isCycle = isHere & second(uses(*other, theirs.barrier)) &
                           usage.holdsUp(usage.ended(wait), {*other, &second}) &
                           theirs.holdsUp(second(theirs.ended(*other)), wait);
      if (!refute(Hazard::MutualWait, isCycle, pairing, {{wait}, {*other, &second}}))
        return false;
    }
  return checkRendezvousAfter(usage, wait, isHere);
}

/// That no member holds up the phase at a barrier or collective which needs the waiting thread. One
/// that comes before the wait has been met, or there is a divergence.
bool Phases::checkRendezvousAfter(Usage &usage, const Event &wait, Term isHere) {
  const Pairing pairing = Pairing::WithinBlock;
  const llvm::ArrayRef<Event> events = builder.trace.events;
  const size_t position = builder.trace.positionOf(wait);
  const size_t lapStart = loopNestOf(builder.trace, wait).first;
  llvm::DenseSet<Term> asked;
  for (const Event &rendezvous : llvm::concat<const Event>(
           events.drop_front(position), events.slice(lapStart, position - lapStart))) {
    const Participants *participants = participantsOf(rendezvous);
    if (participants == nullptr)
      continue;
    Substitution second = builder.secondThread(pairing, rendezvous.loop);
    const Term isCycle = isHere & second(rendezvous.guard & participants->names) &
                         precedes(wait, {rendezvous, &second}) &
                         usage.holdsUp(usage.ended(wait), {rendezvous, &second});
    if (asked.insert(isCycle).second &&
        !refute(Hazard::ArrivalBehindBarrier, isCycle, pairing, {{wait}, {rendezvous, &second}}))
      return false;
    // No thread gets beyond a barrier of the block that the waiting one is bound for.
    if (&rendezvous > &wait && !hasMembers(participants->kind) &&
        commonLoop(rendezvous.loop, wait.loop) == rendezvous.loop &&
        followsFrom(rendezvous.guard, wait.guard))
      break;
  }
  return true;
}

} // namespace gpuproof::prover
