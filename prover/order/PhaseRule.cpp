// Whoever has seen n phases of a named barrier or mbarrier end comes after all that each member did
// before its n-th arrival, and after the copies that reported to those phases (Lemma 9). Arrivals
// and waits may stand anywhere in the program, so this order can run against program order.
#include "prover/order/HappensBefore.h"
#include "prover/order/Phases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

class PhaseRule final : public OrderingRule {
public:
  explicit PhaseRule(HappensBefore &order) : OrderingRule(order) {
    for (const Event &event : trace.events)
      if (event.as<WaitPhase>() != nullptr && firstWait == nullptr)
        firstWait = &event;
      else if (event.as<Arrival>() != nullptr || tokenOf<PhaseToken>(event) != nullptr)
        lastArrival = &event;
  }

  Term orders(Instance from, Instance to, Pairing pairing) override {
    const Access &a = accessOf(from.event);
    const Access &b = accessOf(to.event);
    // `Phases::checkInit` takes the writes to an mbarrier to run in the order of the text.
    const bool changeMbarrier =
        a.writes && b.writes &&
        (a.as<MbarrierAccess>() != nullptr || b.as<MbarrierAccess>() != nullptr);
    if (pairing == Pairing::BetweenBlocks || (changeMbarrier && &from.event > &to.event))
      return never;
    return hasSeenPhaseOf(from, to);
  }

  Term completes(Instance copy, Instance point) override {
    return tokenOf<PhaseToken>(copy.event) != nullptr ? hasSeenPhaseOf(copy, point) : never;
  }

  /// An edge ends after a wait, and starts before an arrival or at a copy. So one that does not
  /// lead forwards has both its ends between the first of the former and the last of the latter.
  bool mayReorder(llvm::ArrayRef<const Event *> accesses) override {
    if (firstWait == nullptr || lastArrival == nullptr)
      return false;
    const size_t begin = loopNestOf(trace, *firstWait).first;
    const size_t end = loopNestOf(trace, *lastArrival).second;
    accesses =
        accesses.drop_while([&](const Event *event) { return trace.positionOf(*event) < begin; })
            .take_while([&](const Event *event) { return trace.positionOf(*event) < end; });
    if (llvm::none_of(accesses, [](const Event *event) { return accessOf(*event).writes; }))
      return false;
    // Where a producer and a consumer take turns from two arms of a branch, spare the solver.
    auto isOfOtherRole = [&last = *accesses.back()](const Event &event) {
      return commonLoop(event.loop, last.loop) == nullptr && (event.guard & last.guard).isFalse();
    };
    if (isOfOtherRole(*firstWait) && isOfOtherRole(*accesses.front()))
      return true;
    // If the pairing is not proved yet, a more precise attempt may still find any edge.
    return phases().usages.empty() || order.mayReorder(accesses, *this, Pairing::WithinBlockOrSame);
  }

  void checkConditions(const ProofContext &context) override {
    phases().checkProgress();
    if (!phases().failure)
      return;
    // Its parts differ from trace to trace, so all attempts pose this as one obligation.
    const auto &[hazard, counterexample] = *phases().failure;
    const ProofObligation obligation{.check = ir::Check::Divergence,
                                     .event = phases().users.front(),
                                     .pairing = Pairing::WithinBlockOrSame,
                                     .hazard = hazard};
    if (context.sink.wants(obligation))
      context.sink.suspect(obligation, counterexample);
  }

  void checkCompletion(const ProofContext &context, const Event &event) override {
    if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && !arrival->mayComplete)
      context.discharge(
          {.check = ir::Check::Async, .event = &event, .hazard = Hazard::NoCompleteEndsPhase},
          event.guard & mayEndPhase(event), {event});
    if (tokenOf<PhaseToken>(event) == nullptr)
      return;
    // Some thread must wait for the phase: the issuer, or one of a few that stand for the waiters.
    Terms holds;
    std::deque<Substitution> waiters;
    llvm::SmallVector<ProgramPoint> points;
    for (Phases::Usage &usage : phases().usages) {
      const auto [isCounted, phase] = phaseOf(event, usage);
      if (isCounted.isFalse())
        continue;
      const Term awaited = usage.waits.atEnd() - usage.lead;
      holds.push_back(implies(isCounted, lessOrEqual(awaited, phase)));
      for (const Integer rank : sampleWaiters(usage.barrier)) {
        Substitution &waiter = waiters.emplace_back(trace.launch.atRank(pool.constant(rank)));
        holds.push_back(implies(isCounted, lessOrEqual(waiter(awaited), phase)));
        points.emplace_back(EndOfThread, nullptr, &waiter);
      }
    }
    requireCompleteAtExit(context, event, pool.all(holds), points);
  }

private:
  Phases &phases() { return proof ? *proof : proof.emplace(builder); }

  /// That some phase of the barrier cannot end before the access or copy is complete, and which.
  std::pair<Term, Term> phaseOf(const Event &event, Phases::Usage &usage) const {
    if (const auto *token = tokenOf<PhaseToken>(event))
      return {token->mbarrier.is(usage.barrier),
              usage.arrivals.before(event) - (usage.copiesLate ? 1 : 0)};
    return {accessAs<AsyncCopy>(event) != nullptr ? never : usage.members.isMember,
            usage.arrivals.before(event)};
  }

  Term hasSeenPhaseOf(Instance from, Instance to) {
    Terms ways;
    for (Phases::Usage &usage : phases().usages)
      if (const auto [isCounted, phase] = phaseOf(from.event, usage);
          !(from.event.guard & isCounted).isFalse())
        for (Term ended : phases().knownToHaveEnded(usage, to.event))
          ways.push_back(from(isCounted) & less(from(phase), to(ended)));
    return pool.any(ways);
  }

  /// It does not if some member's arrival comes only after the next barrier of the block.
  Term mayEndPhase(const Event &arrival) {
    const auto later = llvm::ArrayRef(trace.events).drop_front(trace.positionOf(arrival));
    const auto *next = llvm::find_if(later, [&](const Event &event) {
      return event.as<Barrier>() != nullptr &&
             !hasMembers(event.as<Barrier>()->participants.kind) &&
             commonLoop(event.loop, arrival.loop) == event.loop;
    });
    Terms excuses;
    for (Phases::Usage &usage : phases().usages)
      for (const Integer rank : usage.members.samples)
        if (Substitution member = trace.launch.atRank(pool.constant(rank)); next != later.end())
          excuses.push_back(uses(arrival, usage.barrier) & next->guard &
                            atLeast(trace.launch.threadsInBlock(), rank + 1) &
                            usage.holdsUp(usage.arrivals.before(arrival), {*next, &member}));
    return negate(pool.any(excuses));
  }

  /// The ranks of threads that every block has, with one for each place that waits at the barrier.
  llvm::SmallVector<Integer, 2> sampleWaiters(const CountingBarrier &barrier) {
    llvm::SmallVector<Integer, 2> ranks;
    for (const Event *event : phases().users) {
      const Term isHere = uses(*event, barrier);
      if (event->as<WaitPhase>() == nullptr || isHere.isFalse())
        continue;
      const auto mayWait = [&](Integer rank) {
        return !trace.launch.atRank(pool.constant(rank))(isHere).isFalse();
      };
      for (Integer rank = 0;
           rank < trace.launch.threadsInBlock()->range.low && llvm::none_of(ranks, mayWait); ++rank)
        if (mayWait(rank))
          ranks.push_back(rank);
    }
    return ranks;
  }

  std::optional<Phases> proof;
  const Event *firstWait = nullptr;
  const Event *lastArrival = nullptr;
};

} // namespace

std::unique_ptr<OrderingRule> makePhaseRule(HappensBefore &order) {
  return std::make_unique<PhaseRule>(order);
}

} // namespace gpuproof::prover
