// Rules out deadlocks at named barriers and mbarriers: a missing arrival, and threads that wait for
// each other in a cycle. No edge of happens-before rests on this.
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

/// A further thread of the first one's block, with iteration numbers of its own.
Substitution anotherThread(const Trace &trace) {
  Substitution renaming;
  const auto renew = [&](Term variable) {
    if (variable.isVariable())
      renaming.set(variable, variable.pool().variable(variable->symbol->name + "''",
                                                      variable->range, variable->tags));
  };
  llvm::for_each(trace.launch.self.thread, renew);
  for (const RolledLoop &loop : trace.loops)
    renew(loop.iteration);
  return renaming;
}

/// That the thread is in the launch, and comes to the event in the present iterations.
Term standsAt(const Trace &trace, const Event &event) {
  TermPool &pool = event.guard.pool();
  Terms holds{trace.launch.isValid, trace.precondition, event.guard,
              successorFacts(event.loop, pool)};
  for (const Fact &fact : trace.facts)
    if (fact.sequence <= event.sequence && (fact.loop == nullptr || fact.loop->holds(event.loop)) &&
        (fact.source == Fact::Source::Semantics || fact.source == Fact::Source::Assumption))
      holds.push_back(fact.holds);
  return pool.all(holds);
}

} // namespace

void Phases::checkProgress() {
  for (Usage &usage : usages)
    for (const Event *event : users)
      if (event->as<WaitPhase>() != nullptr && !checkProgress(usage, *event))
        return;
  checkLongCycles();
}

/// All who wait at a barrier wait for its current phase. So in a deadlock some barriers are stuck,
/// each in one phase, and each has a member who holds that phase up while waiting at a stuck one,
/// or at a barrier of the block which such a waiting thread has not come to.
void Phases::checkLongCycles() {
  const Trace &trace = builder.trace;
  std::vector<const Event *> blockBarriers;
  for (const Event &event : trace.events)
    if (const Participants *participants = participantsOf(event);
        participants != nullptr && !hasMembers(participants->kind))
      blockBarriers.push_back(&event);
  // The cycles of two are ruled out already.
  if (usages.size() + (blockBarriers.empty() ? 0 : 1) < 3)
    return;

  Terms isStuck;
  Terms phases;
  for (size_t index = 0; index < usages.size(); ++index) {
    isStuck.push_back(equal(pool.variable("stuck", {0, 1}), 1));
    phases.push_back(pool.variable("phase", {0, twoTo(100)}));
  }
  Terms deadlock{pool.any(isStuck)};
  for (auto [held, usage] : llvm::enumerate(usages)) {
    Substitution waiter = anotherThread(trace);
    Substitution member = anotherThread(trace);
    Terms causes;
    for (const Event *wait : users) {
      if (wait->as<WaitPhase>() == nullptr)
        continue;
      Terms places;
      for (auto [index, awaited] : llvm::enumerate(usages))
        if (const Term isHere = uses(*wait, awaited.barrier); index != held && !isHere.isFalse())
          places.push_back(isStuck[index] & waiter(isHere) &
                           equal(waiter(awaited.ended(*wait)), phases[index]));
      Terms holders{usage.holdsUp(phases[held], {*wait, &waiter})};
      for (const Event *barrier : blockBarriers)
        if (const Term isLater = precedes({*wait, &waiter}, {*barrier, &member});
            !isLater.isFalse())
          holders.push_back(isLater & member(standsAt(trace, *barrier)) &
                            usage.holdsUp(phases[held], {*barrier, &member}));
      causes.push_back(waiter(standsAt(trace, *wait)) & pool.any(places) & pool.any(holders));
    }
    deadlock.push_back(implies(isStuck[held], pool.any(causes)));
  }
  refute(Hazard::MutualWait, pool.all(deadlock), std::nullopt, {});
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
