#include "prover/order/Phases.h"

#include "prover/trace/History.h"
#include "prover/trace/ProgramOrder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

bool arrives(const Event &event) {
  const auto *arrival = event.as<Arrival>();
  return arrival != nullptr && arrival->arrivals.constant() != 0;
}

bool waits(const Event &event) { return event.as<WaitPhase>() != nullptr; }

EventCounter countOf(const Trace &trace, const CountingBarrier &gate,
                     bool (*counts)(const Event &)) {
  return {trace, [gate, counts](const Event &event) -> std::optional<Summand> {
            if (!counts(event))
              return std::nullopt;
            return Summand{uses(event, gate), gate.offset.pool().constant(1)};
          }};
}

EventCounter bytesOwed(const Trace &trace, const CountingBarrier &gate) {
  return {trace, [gate](const Event &event) -> std::optional<Summand> {
            if (const auto *delivery = event.as<CompleteTx>())
              return Summand{uses(event, gate), -delivery->bytes};
            const auto *arrival = event.as<Arrival>();
            if (arrival == nullptr || arrival->bytes.constant() == 0)
              return std::nullopt;
            return Summand{uses(event, gate), arrival->bytes};
          }};
}

const Participants *participantsOf(const Event &event) {
  if (const auto *barrier = event.as<Barrier>())
    return &barrier->participants;
  const auto *call = event.as<Collective>();
  return call != nullptr ? &call->participants : nullptr;
}

/// A named barrier counts the block's last warp as full. Its other members come in whole warps.
Term countedAs(Term arrivals, const CountingBarrier &gate) {
  if (gate.object || gate.offset.constant() == UnalignedBarrier)
    return arrivals;
  return div(arrivals + (ir::WarpLanes - 1), ir::WarpLanes) * ir::WarpLanes;
}

bool isBarrierOfBlock(const Event &event) {
  if (const auto *barrier = event.as<Barrier>())
    return !hasMembers(barrier->participants.team);
  const auto *arrival = event.as<Arrival>();
  return arrival != nullptr && !arrival->gate.object &&
         arrival->gate.offset.constant() == UnalignedBarrier;
}

} // namespace

Phases::Phases(ObligationBuilder &builder)
    : builder(builder), pool(builder.trace.precondition.pool()) {
  for (const Event &event : builder.trace.events)
    if (barrierOf(event) != nullptr)
      users.push_back(&event);
  const bool isPaired = findSites() &&
                        llvm::all_of(sites, [&](Site &site) { return checkWaits(site); }) &&
                        llvm::all_of(sites, [&](Site &site) { return checkBytes(site); });
  if (!isPaired)
    sites.clear();
  for (Site &site : sites)
    for (const Event *event : users)
      if (waits(*event) && !checkProgress(site, *event))
        return;
}

bool Phases::refute(Hazard hazard, Term claim, std::optional<Pairing> pairing,
                    llvm::ArrayRef<ProgramPoint> points) {
  std::optional<Counterexample> counterexample = builder.examine(claim, pairing, points);
  if (counterexample)
    firstFlaw = {hazard, *counterexample};
  return !counterexample;
}

bool Phases::refute(Hazard hazard, Term claim, const Event &event) {
  return refute(hazard, event.guard & claim, std::nullopt, ObligationBuilder::at(event));
}

bool Phases::findSites() {
  const Trace &trace = builder.trace;
  const std::vector<KnownBarrier> gates = findCountingBarriers(trace);
  for (const Event *event : users) {
    Terms elsewhere;
    for (const KnownBarrier &known : gates)
      elsewhere.push_back(negate(uses(*event, known.gate)));
    if (!refute(Hazard::BarrierNotInitialised, pool.all(elsewhere), *event))
      return false;
  }
  for (const KnownBarrier &known : gates) {
    // Some numbers of named barriers are among the gates only because nothing plainly rules them
    // out.
    if (llvm::all_of(users, [&](const Event *event) {
          return event->as<MbarrierInit>() != nullptr ||
                 builder.refutes(uses(*event, known.gate), std::nullopt,
                                 ObligationBuilder::at(*event));
        }))
      continue;
    std::optional<Membership> members = findMembers(trace, known.gate);
    Site site{known.gate, members.value_or(Membership()), countOf(trace, known.gate, arrives),
              countOf(trace, known.gate, waits), bytesOwed(trace, known.gate)};
    const bool isCounted =
        members && site.arrivals.isClosed() && site.waits.isClosed() && site.owed.isClosed();
    if (!refute(Hazard::ArrivalsNotCountable, pool.truth(!isCounted), std::nullopt, {}) ||
        !isCounted || !checkStart(known) ||
        !refute(Hazard::WrongArrivalCount,
                negate(equal(countedAs(members->total, known.gate), known.expected)) |
                    atMost(known.expected, 0),
                std::nullopt, {}))
      return false;
    sites.push_back(std::move(site));
  }
  return true;
}

/// The race check makes each use run in the order of the text with each start and each plain write,
/// so these must come first, or after the last use.
bool Phases::checkStart(const KnownBarrier &known) {
  const CountingBarrier &gate = known.gate;
  auto isUse = [&](const Event *event) {
    return event->as<MbarrierInit>() == nullptr && !uses(*event, gate).isFalse();
  };
  const Event &first = **llvm::find_if(users, isUse);
  const Event &last = **llvm::find_if(llvm::reverse(users), isUse);
  auto comesBefore = [](const Event &a, const Event &b) {
    return &a < &b && commonLoop(a.loop, b.loop) == nullptr;
  };
  return llvm::all_of(builder.trace.events, [&](const Event &event) {
    Term spoils = pool.truth(false);
    if (const auto *start = event.as<MbarrierInit>())
      spoils = uses(event, gate) & negate(equal(start->arrivals, known.expected) &
                                          pool.truth(comesBefore(event, first)));
    else if (isBarrierOfBlock(event) && !gate.object)
      // That is the barrier with the number 0. At `BlockGate`, a thread that met an aligned barrier
      // instead would hold up the phase, which `checkMeetingsAfter` rules out.
      spoils = equal(gate.offset, 0);
    else if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && arrival->threads)
      spoils = uses(event, gate) & negate(equal(arrival->threads, known.expected));
    else if (const auto *access = event.as<Access>();
             access != nullptr && access->object == gate.object && access->writes &&
             !access->isOfMbarrier && !comesBefore(event, *users.front()) &&
             !comesBefore(last, event))
      spoils = within(access->offset - gate.offset, {1 - access->bytes, MbarrierBytes - 1});
    return refute(Hazard::BarrierReinitialised, spoils, event);
  });
}

/// An arrival gives the parity of its own phase.
Term Phases::withTokens(Term parity, Site &site) {
  Substitution tokens;
  for (const Event *event : users)
    if (const auto *arrival = event->as<Arrival>(); arrival != nullptr && arrival->parity &&
                                                    arrives(*event) &&
                                                    !uses(*event, site.gate).isFalse()) {
      const Term bit = arrival->parity[0];
      tokens.set(bit, ite(uses(*event, site.gate), mod(site.arrivals.before(*event), 2), bit));
    }
  return tokens(parity);
}

/// A thread that knows that n phases have ended, and waits for the parity of n, then knows n + 1.
bool Phases::checkWaits(Site &site) {
  auto eachSkips = [&](auto &&isRefuted) {
    return llvm::all_of(users, [&](const Event *event) {
      const auto *wait = event->as<WaitPhase>();
      if (wait == nullptr || uses(*event, site.gate).isFalse())
        return true;
      const Term phase = site.ended(*event);
      const Term isNext = wait->parity
                              ? equal(indicator(withTokens(wait->parity, site)), mod(phase, 2))
                              : equal(site.arrivals.before(*event), phase + 1);
      return isRefuted(uses(*event, site.gate) & negate(isNext), *event);
    });
  };
  site.lead = 1;
  if (site.gate.object && eachSkips([&](Term claim, const Event &event) {
        return builder.refutes(claim, std::nullopt, ObligationBuilder::at(event));
      }))
    return true;
  site.lead = 0;
  return eachSkips(
      [&](Term claim, const Event &event) { return refute(Hazard::WaitSkipsPhase, claim, event); });
}

/// A phase cannot end before a transfer that was sent in it, if each thread has sent all that it
/// expects by the time that it arrives, or else sends only what its last arrival still expects.
bool Phases::checkBytes(Site &site) {
  auto breaksLateRule = [&](const Event &event) {
    const Term owed = site.owed.before(event);
    if (const auto *delivery = event.as<CompleteTx>())
      return less(owed, delivery->bytes) | pool.truth(delivery->isCooperative);
    return negate(equal(owed, 0)) | pool.truth(event.as<Arrival>() != nullptr && !arrives(event));
  };
  site.sendsLate = llvm::all_of(users, [&](const Event *event) {
    return event->as<MbarrierInit>() != nullptr ||
           builder.refutes(uses(*event, site.gate) & breaksLateRule(*event), std::nullopt,
                           ObligationBuilder::at(*event));
  });
  const Hazard mismatch = Hazard::WrongByteCount;
  if (site.sendsLate && !refute(mismatch, negate(equal(site.owed.atEnd(), 0)), std::nullopt,
                                ProgramPoint{EndOfThread, nullptr}))
    return false;
  return llvm::all_of(users, [&](const Event *event) {
    const Term isHere = uses(*event, site.gate);
    const auto *arrival = event->as<Arrival>();
    if (isHere.isFalse() || (arrival == nullptr && (site.sendsLate || !event->as<CompleteTx>())))
      return true;
    Term isAmiss = negate(site.members.isMember);
    if (!site.sendsLate && arrives(*event))
      isAmiss = negate(equal(site.owed.before(*event) + arrival->bytes, 0));
    return refute(mismatch, isHere & isAmiss, *event) && checkThatPhaseIsOpen(site, *event);
  });
}

/// That the thread knows that all phases in which it has arrived have ended.
bool Phases::checkThatPhaseIsOpen(Site &site, const Event &event) {
  const Term arrived = site.arrivals.before(event);
  Term overtakes = uses(event, site.gate) & atLeast(arrived, 1) & less(site.ended(event), arrived);
  if (builder.refutes(overtakes, std::nullopt, ObligationBuilder::at(event)))
    return true;
  for (Term ended : endedAsSeenByOthers(site, event))
    overtakes = overtakes & less(ended, arrived);
  return refute(Hazard::ArrivalBeforePhaseEnds, overtakes, event);
}

std::optional<Phases::Relay> Phases::findRelay(Site &site, Site &through) {
  const Launch &launch = builder.trace.launch;
  for (Integer ahead : {1, 0})
    for (Integer rank : through.members.samples) {
      const Term isSample = equal(launch.rankOf(launch.self), rank);
      if (llvm::all_of(users, [&](const Event *event) {
            return !arrives(*event) ||
                   builder.refutes(
                       uses(*event, through.gate) & isSample &
                           less(site.ended(*event), through.arrivals.before(*event) + ahead),
                       std::nullopt, ObligationBuilder::at(*event));
          }))
        return Relay{rank, ahead};
    }
  return std::nullopt;
}

/// How many phases of `site` must have ended, for others to have made the arrivals that the thread
/// has waited for.
Terms Phases::endedAsSeenByOthers(Site &site, const Event &event) {
  Terms counts;
  for (Site &through : sites) {
    if (&through == &site || through.waits.before(event).constant() == 0)
      continue;
    auto [entry, isNew] = relays.try_emplace({&site, &through});
    if (isNew)
      entry->second = findRelay(site, through);
    if (const std::optional<Relay> &relay = entry->second)
      counts.push_back(ite(atLeast(through.ended(event), 1) &
                               atLeast(builder.trace.launch.threadsInBlock(), relay->rank + 1),
                           through.ended(event) + (relay->ahead - 1), pool.constant(0)));
  }
  return counts;
}

/// A thread that waits at the gate itself seldom learns more from others.
Terms Phases::knownToHaveEnded(size_t site, const Event &event) {
  const Term own = sites[site].ended(event);
  Terms counts = own.is(Kind::Constant) ? endedAsSeenByOthers(sites[site], event) : Terms();
  counts.push_back(own);
  return counts;
}

/// That the phase cannot end while the thread stands at `event`.
Term Phases::Site::holdsUp(Term phase, const Event &event, Substitution &thread) {
  const Term arrived = thread(arrivals.before(event));
  Term isDue = lessOrEqual(arrived, phase);
  if (sendsLate)
    isDue = isDue | (equal(arrived, phase + 1) & atLeast(thread(owed.before(event)), 1));
  return thread(members.isMember) & isDue;
}

/// That no member ends without the arrival that is waited for, or waits for this thread first.
bool Phases::checkProgress(Site &site, const Event &wait) {
  const Pairing pairing = Pairing::WithinBlockOrSame;
  Term isHere = uses(wait, site.gate);
  if (isHere.isFalse())
    return true;
  for (const RolledLoop *loop = wait.loop; loop != nullptr; loop = loop->parent)
    isHere = isHere & successorFacts(*loop, 1);
  Substitution atEnd = builder.secondThread(pairing, nullptr);
  if (!refute(Hazard::ExitWithoutArrival,
              isHere & atEnd(site.members.isMember) &
                  lessOrEqual(atEnd(site.arrivals.atEnd()), site.ended(wait)),
              pairing, {ObligationBuilder::at(wait), {EndOfThread, nullptr, &atEnd}}))
    return false;
  Substitution first;
  for (const Event *other : users)
    for (Site &theirs : sites) {
      if (!waits(*other) || other < &wait || uses(*other, theirs.gate).isFalse())
        continue;
      Substitution second = builder.secondThread(pairing, other->loop);
      const Term isCycle = isHere & second(uses(*other, theirs.gate)) &
                           site.holdsUp(site.ended(wait), *other, second) &
                           theirs.holdsUp(second(theirs.ended(*other)), wait, first);
      if (!refute(Hazard::MutualWait, isCycle, pairing,
                  {ObligationBuilder::at(wait), ObligationBuilder::at(*other, &second)}))
        return false;
    }
  return checkMeetingsAfter(site, wait, isHere);
}

/// That no member holds up the phase at a barrier or collective which needs the waiting thread. One
/// that comes before the wait has been met, or there is a divergence.
bool Phases::checkMeetingsAfter(Site &site, const Event &wait, Term isHere) {
  const Pairing pairing = Pairing::WithinBlock;
  const llvm::ArrayRef<Event> events = builder.trace.events;
  const size_t position = builder.positionOf(wait);
  size_t lapStart = position;
  for (const RolledLoop *loop = wait.loop; loop != nullptr; loop = loop->parent)
    lapStart = loop->begin;
  llvm::DenseSet<Term> asked;
  for (const Event &meeting : llvm::concat<const Event>(
           events.drop_front(position), events.slice(lapStart, position - lapStart))) {
    const Participants *participants = participantsOf(meeting);
    if (participants == nullptr)
      continue;
    Substitution second = builder.secondThread(pairing, meeting.loop);
    const Term isCycle = isHere & second(meeting.guard & participants->names) &
                         precedes(wait, meeting, second) &
                         site.holdsUp(site.ended(wait), meeting, second);
    if (asked.insert(isCycle).second &&
        !refute(Hazard::ArrivalBehindBarrier, isCycle, pairing,
                {ObligationBuilder::at(wait), ObligationBuilder::at(meeting, &second)}))
      return false;
    // No thread gets beyond a barrier of the block that the waiting one is bound for.
    if (&meeting > &wait && !hasMembers(participants->team) &&
        commonLoop(meeting.loop, wait.loop) == meeting.loop &&
        followsFrom(meeting.guard, wait.guard))
      break;
  }
  return true;
}

/// It does not if some member's arrival comes only after the next barrier of the block.
Term Phases::mayComplete(const Event &arrival) {
  const Launch &launch = builder.trace.launch;
  const auto later = llvm::ArrayRef(builder.trace.events).drop_front(builder.positionOf(arrival));
  const auto *barrier = llvm::find_if(later, [&](const Event &event) {
    return event.as<Barrier>() != nullptr && isBarrierOfBlock(event) &&
           commonLoop(event.loop, arrival.loop) == event.loop;
  });
  Terms excuses;
  for (Site &site : sites)
    for (Integer rank : site.members.samples)
      if (Substitution member = launch.atRank(pool.constant(rank)); barrier != later.end())
        excuses.push_back(uses(arrival, site.gate) & barrier->guard &
                          atLeast(launch.threadsInBlock(), rank + 1) &
                          site.holdsUp(site.arrivals.before(arrival), *barrier, member));
  return negate(pool.any(excuses));
}

llvm::SmallVector<Integer, 2> Phases::sampleWaiters(size_t site) const {
  const Launch &launch = builder.trace.launch;
  llvm::SmallVector<Integer, 2> ranks;
  for (const Event *event : users) {
    const Term isHere = uses(*event, sites[site].gate);
    if (!waits(*event) || isHere.isFalse())
      continue;
    const auto mayWait = [&](Integer rank) {
      return !launch.atRank(pool.constant(rank))(isHere).isFalse();
    };
    for (Integer rank = 0;
         rank < launch.threadsInBlock()->range.low && llvm::none_of(ranks, mayWait); ++rank)
      if (mayWait(rank))
        ranks.push_back(rank);
  }
  return ranks;
}

llvm::SmallVector<Phases::Report, 2> Phases::reportsOf(const Event &transfer) {
  llvm::SmallVector<Report, 2> reports;
  const CountingBarrier &gate = accessOf(transfer).transfer->gate;
  for (auto [index, site] : llvm::enumerate(sites))
    if (Term goesThere = gate.offset ? gate.is(site.gate) : pool.truth(false); !goesThere.isFalse())
      reports.push_back(
          {goesThere, site.arrivals.before(transfer) - (site.sendsLate ? 1 : 0), index});
  return reports;
}

Term Phases::orders(const Event &from, Substitution &fromView, const Event &to,
                    Substitution &toView) {
  llvm::SmallVector<Report, 2> reports;
  if (accessOf(from).transfer)
    reports = reportsOf(from);
  else
    for (auto [index, site] : llvm::enumerate(sites))
      reports.push_back({site.members.isMember, site.arrivals.before(from), index});
  Terms ways;
  for (const Report &report : reports)
    if (!(from.guard & report.goesThere).isFalse())
      for (Term ended : knownToHaveEnded(report.site, to))
        ways.push_back(fromView(report.goesThere) & less(fromView(report.phase), toView(ended)));
  return pool.any(ways);
}

} // namespace gpuproof::prover
