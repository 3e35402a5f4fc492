#include "prover/order/Phases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

bool arrives(const Event &event) {
  const auto *arrival = event.as<Arrival>();
  return arrival != nullptr && arrival->arrivals.constant() != 0;
}

bool waits(const Event &event) { return event.as<WaitPhase>() != nullptr; }

EventCounter countOf(const Trace &trace, const CountingBarrier &barrier,
                     bool (*counts)(const Event &)) {
  return {trace, [barrier, counts, one = barrier.offset.pool().constant(1)](const Event &event) {
            return counts(event) ? std::optional(Summand{uses(event, barrier), one}) : std::nullopt;
          }};
}

EventCounter bytesOwed(const Trace &trace, const CountingBarrier &barrier) {
  return {trace, [barrier](const Event &event) -> std::optional<Summand> {
            if (const auto *copy = event.as<CompleteTx>())
              return Summand{uses(event, barrier), -copy->bytes};
            const auto *arrival = event.as<Arrival>();
            if (arrival == nullptr || arrival->bytes.constant() == 0)
              return std::nullopt;
            return Summand{uses(event, barrier), arrival->bytes};
          }};
}

bool isBarrierOfBlock(const Event &event) {
  if (const auto *barrier = event.as<Barrier>())
    return !hasMembers(barrier->participants.kind);
  const auto *arrival = event.as<Arrival>();
  return arrival != nullptr && !arrival->barrier.object &&
         arrival->barrier.offset.constant() == UnalignedBarrier;
}

} // namespace

Phases::Phases(ObligationBuilder &builder)
    : builder(builder), pool(builder.trace.precondition.pool()) {
  for (const Event &event : builder.trace.events)
    if (barrierOf(event) != nullptr)
      users.push_back(&event);
  const bool isPaired = findUsages() &&
                        llvm::all_of(usages, [&](Usage &usage) { return checkWaits(usage); }) &&
                        llvm::all_of(usages, [&](Usage &usage) { return checkBytes(usage); });
  assert(isPaired == !failure);
  if (!isPaired)
    usages.clear();
}

bool Phases::refute(Hazard hazard, Term claim, std::optional<Pairing> pairing,
                    llvm::ArrayRef<ProgramPoint> points) {
  std::optional<Counterexample> counterexample = builder.examine(claim, pairing, points);
  if (counterexample)
    failure = {hazard, *counterexample};
  return !counterexample;
}

bool Phases::refute(Hazard hazard, Term claim, const Event &event) {
  return refute(hazard, event.guard & claim, std::nullopt, {event});
}

bool Phases::findUsages() {
  const Trace &trace = builder.trace;
  const std::vector<KnownBarrier> barriers = findCountingBarriers(trace);
  for (const Event *event : users) {
    Terms elsewhere;
    for (const KnownBarrier &known : barriers)
      elsewhere.push_back(negate(uses(*event, known.barrier)));
    if (!refute(Hazard::BarrierNotInitialised, pool.all(elsewhere), *event))
      return false;
  }
  for (const KnownBarrier &known : barriers) {
    // Some numbers of named barriers are listed only because nothing plainly rules them out.
    if (llvm::all_of(users, [&](const Event *event) {
          return event->as<MbarrierInit>() != nullptr ||
                 builder.refutesAt(*event, uses(*event, known.barrier));
        }))
      continue;
    std::optional<Membership> members = findMembers(trace, known.barrier);
    Usage usage{known.barrier, members.value_or(Membership()),
                countOf(trace, known.barrier, arrives), countOf(trace, known.barrier, waits),
                bytesOwed(trace, known.barrier)};
    const bool isCounted =
        members && usage.arrivals.isClosed() && usage.waits.isClosed() && usage.owed.isClosed();
    if (!refute(Hazard::ArrivalsNotCountable, pool.truth(!isCounted), std::nullopt, {}) ||
        !isCounted || !checkInit(known) ||
        !refute(Hazard::WrongArrivalCount,
                negate(equal(members->total, known.expected)) | atMost(known.expected, 0),
                std::nullopt, {}))
      return false;
    usages.push_back(std::move(usage));
  }
  return true;
}

/// `PhaseRule` gives no edge against the order of the text between a use of an mbarrier and a write
/// to it. So if there is no race, it is enough that `mbarrier.init` and plain writes stand before
/// the first use in the text, or after the last.
bool Phases::checkInit(const KnownBarrier &known) {
  const CountingBarrier &barrier = known.barrier;
  auto isUse = [&](const Event *event) {
    return event->as<MbarrierInit>() == nullptr && !uses(*event, barrier).isFalse();
  };
  const Event &first = **llvm::find_if(users, isUse);
  const Event &last = **llvm::find_if(llvm::reverse(users), isUse);
  auto comesBefore = [](const Event &a, const Event &b) {
    return &a < &b && commonLoop(a.loop, b.loop) == nullptr;
  };
  return llvm::all_of(builder.trace.events, [&](const Event &event) {
    Term spoils = pool.truth(false);
    if (const auto *start = event.as<MbarrierInit>())
      spoils = uses(event, barrier) & negate(equal(start->arrivals, known.expected) &
                                             pool.truth(comesBefore(event, first)));
    else if (isBarrierOfBlock(event) && !barrier.object)
      // That is the barrier with the number 0. At `UnalignedBarrier`, a thread that met an aligned
      // barrier instead would hold up the phase, which `checkRendezvousAfter` rules out.
      spoils = equal(barrier.offset, 0);
    else if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && arrival->threads)
      spoils = uses(event, barrier) & negate(equal(arrival->threads, known.expected));
    else if (const auto *access = event.as<Access>();
             access != nullptr && access->object == barrier.object && access->writes &&
             access->as<MbarrierAccess>() == nullptr && !comesBefore(event, *users.front()) &&
             !comesBefore(last, event))
      spoils = within(access->offset - barrier.offset, {1 - access->bytes, MbarrierBytes - 1});
    return refute(Hazard::BarrierReinitialised, spoils, event);
  });
}

/// `parity`, given that the state which `mbarrier.arrive` returns has the parity of its own phase.
Term Phases::withTokens(Term parity, Usage &usage) {
  Substitution tokens;
  for (const Event *event : users)
    if (const auto *arrival = event->as<Arrival>(); arrival != nullptr && arrival->parity &&
                                                    arrives(*event) &&
                                                    !uses(*event, usage.barrier).isFalse()) {
      const Term bit = arrival->parity[0];
      tokens.set(bit, ite(uses(*event, usage.barrier), mod(usage.arrivals.before(*event), 2), bit));
    }
  return tokens(parity);
}

/// A thread that knows that n phases have ended, and waits for the parity of n, then knows n + 1.
bool Phases::checkWaits(Usage &usage) {
  auto eachSkips = [&](auto &&isRefuted) {
    return llvm::all_of(users, [&](const Event *event) {
      const auto *wait = event->as<WaitPhase>();
      if (wait == nullptr || uses(*event, usage.barrier).isFalse())
        return true;
      const Term phase = usage.ended(*event);
      const Term isNext = wait->parity
                              ? equal(indicator(withTokens(wait->parity, usage)), mod(phase, 2))
                              : equal(usage.arrivals.before(*event), phase + 1);
      return isRefuted(uses(*event, usage.barrier) & negate(isNext), *event);
    });
  };
  usage.lead = 1;
  if (usage.barrier.object &&
      eachSkips([&](Term claim, const Event &event) { return builder.refutesAt(event, claim); }))
    return true;
  usage.lead = 0;
  return eachSkips(
      [&](Term claim, const Event &event) { return refute(Hazard::WaitSkipsPhase, claim, event); });
}

/// A phase cannot end before a copy that was issued in it, if each thread has issued all that it
/// expects by the time that it arrives, or else issues only what its last arrival still expects.
bool Phases::checkBytes(Usage &usage) {
  auto breaksLateRule = [&](const Event &event) {
    const Term owed = usage.owed.before(event);
    if (const auto *copy = event.as<CompleteTx>())
      return less(owed, copy->bytes) | pool.truth(copy->isCooperative);
    return negate(equal(owed, 0)) | pool.truth(event.as<Arrival>() != nullptr && !arrives(event));
  };
  usage.copiesLate = llvm::all_of(users, [&](const Event *event) {
    return event->as<MbarrierInit>() != nullptr ||
           builder.refutesAt(*event, uses(*event, usage.barrier) & breaksLateRule(*event));
  });
  const Hazard mismatch = Hazard::WrongByteCount;
  if (usage.copiesLate && !refute(mismatch, negate(equal(usage.owed.atEnd(), 0)), std::nullopt,
                                  ProgramPoint{EndOfThread, nullptr}))
    return false;
  return llvm::all_of(users, [&](const Event *event) {
    const Term isHere = uses(*event, usage.barrier);
    const auto *arrival = event->as<Arrival>();
    if (isHere.isFalse() || (arrival == nullptr && (usage.copiesLate || !event->as<CompleteTx>())))
      return true;
    Term isAmiss = negate(usage.members.isMember);
    if (!usage.copiesLate && arrives(*event))
      isAmiss = negate(equal(usage.owed.before(*event) + arrival->bytes, 0));
    return refute(mismatch, isHere & isAmiss, *event) && checkThatPhaseIsOpen(usage, *event);
  });
}

/// That the thread knows that all phases in which it has arrived have ended.
bool Phases::checkThatPhaseIsOpen(Usage &usage, const Event &event) {
  const Term arrived = usage.arrivals.before(event);
  Term overtakes =
      uses(event, usage.barrier) & atLeast(arrived, 1) & less(usage.ended(event), arrived);
  if (builder.refutesAt(event, overtakes))
    return true;
  for (Term ended : endedAsSeenByOthers(usage, event))
    overtakes = overtakes & less(ended, arrived);
  return refute(Hazard::ArrivalBeforePhaseEnds, overtakes, event);
}

std::optional<Phases::Relay> Phases::findRelay(Usage &usage, Usage &through) {
  const Launch &launch = builder.trace.launch;
  for (Integer ahead : {1, 0})
    for (Integer rank : through.members.samples) {
      const Term isSample = equal(launch.rankOf(launch.self), rank);
      if (llvm::all_of(users, [&](const Event *event) {
            return !arrives(*event) ||
                   builder.refutesAt(*event, uses(*event, through.barrier) & isSample &
                                                 less(usage.ended(*event),
                                                      through.arrivals.before(*event) + ahead));
          }))
        return Relay{rank, ahead};
    }
  return std::nullopt;
}

/// How many phases of the barrier must have ended, for others to have made the arrivals that the
/// thread has waited for.
Terms Phases::endedAsSeenByOthers(Usage &usage, const Event &event) {
  Terms counts;
  for (Usage &through : usages) {
    if (&through == &usage || through.waits.before(event).constant() == 0)
      continue;
    auto [entry, isNew] = relays.try_emplace({&usage, &through});
    if (isNew)
      entry->second = findRelay(usage, through);
    if (const std::optional<Relay> &relay = entry->second)
      counts.push_back(ite(atLeast(through.ended(event), 1) &
                               atLeast(builder.trace.launch.threadsInBlock(), relay->rank + 1),
                           through.ended(event) + (relay->ahead - 1), pool.constant(0)));
  }
  return counts;
}

/// A thread that waits at the barrier itself seldom learns more from others, so they are not asked.
Terms Phases::knownToHaveEnded(Usage &usage, const Event &event) {
  const Term own = usage.ended(event);
  Terms counts = own.is(Kind::Constant) ? endedAsSeenByOthers(usage, event) : Terms();
  counts.push_back(own);
  return counts;
}

} // namespace gpuproof::prover
