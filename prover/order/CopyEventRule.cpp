// An `async_work_group_copy` is complete, for the whole work-group, at a `wait_group_events` that
// lists its event (Lemma 8).
#include "prover/order/OrderingRule.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// That no wait lists `event` between the first thread's copy and the second's `until`, or else the
/// end of the kernel. All threads make the same waits, or there is a divergence. Only the waits of
/// the next few iterations are named, which makes the formula weaker and never wrong.
class Lookahead {
public:
  Lookahead(const Trace &trace, Term event, const Event *until)
      : trace(trace), pool(event.pool()), event(event), until(until),
        // Stands for the copy's event while iteration numbers are being replaced.
        named(pool.variable("named", event->range, tag::Placeholder)),
        second(otherIterations(until != nullptr ? until->loop : nullptr)) {}

  Term from(const Event &copy) {
    Terms conditions;
    size_t position = trace.positionOf(copy);
    for (const RolledLoop *loop = copy.loop; loop != nullptr; loop = loop->parent) {
      conditions.append({missesIn(position, loop->end, loop), successorFacts(*loop, 1),
                         implies(loop->continues, loop->shifted(1, missesFrom(*loop)))});
      position = loop->end;
    }
    conditions.push_back(missesIn(position, trace.events.size(), nullptr));
    return Substitution(named, event)(pool.all(conditions));
  }

private:
  /// Of these events in one iteration of `loop` that is reached.
  Term missesIn(size_t begin, size_t end, const RolledLoop *loop) {
    Terms conditions;
    for (const Event &wait : llvm::ArrayRef(trace.events).slice(begin, end - begin)) {
      if (wait.loop != loop || wait.as<WaitEvents>() == nullptr)
        continue;
      Term isInTime = until != nullptr ? precedes(wait, {*until, &second}) : pool.truth(true);
      for (Term listed : wait.as<WaitEvents>()->events)
        conditions.push_back(negate(wait.guard & isInTime & equal(listed, named)));
    }
    for (const RolledLoop &inner : trace.loops) {
      if (inner.parent != loop || inner.begin < begin || inner.end > end || !matters(inner))
        continue;
      Term atFirst = inner.atFirst(missesFrom(inner));
      Term atLast = inner.at(inner.last, missesIn(inner.begin, inner.end, &inner));
      conditions.push_back(implies(inner.entered, atFirst & atLast));
    }
    return pool.all(conditions);
  }

  /// Of an iteration that is reached and of the few after it.
  Term missesFrom(const RolledLoop &loop) {
    Term here = missesIn(loop.begin, loop.end, &loop) & successorFacts(loop, 1);
    Substitution next(loop.iteration, loop.iteration + 1);
    Term all = here;
    for (size_t more = 1; more < loop.eventLifetime; ++more)
      all = here & implies(loop.continues, next(all));
    return all;
  }

  bool matters(const RolledLoop &loop) const {
    return loop.eventLifetime > 1 ||
           llvm::any_of(llvm::ArrayRef(trace.events).slice(loop.begin, loop.end - loop.begin),
                        [](const Event &inside) { return inside.as<WaitEvents>() != nullptr; });
  }

  const Trace &trace;
  TermPool &pool;
  Term event;
  const Event *until;
  Term named;
  Substitution second;
};

class CopyEventRule final : public OrderingRule {
public:
  using OrderingRule::OrderingRule;

  Term ordersAsWritten(const AccessPair &pair) override {
    const auto *token = tokenOf<EventToken>(pair.first.event);
    if (token == nullptr || pair.which != AccessPair::Case::AfterCopy ||
        pair.pairing == Pairing::BetweenBlocks)
      return never;
    return negate(Lookahead(trace, token->event, &pair.second.event).from(pair.first.event));
  }

  /// Each event that a copy or wait is given is live: a copy made it, and no wait has released it.
  void checkConditions(const ProofContext &context) override {
    struct Use {
      const Event &user;
      Term event;
      Term guard;
    };
    std::vector<Use> uses;
    for (const Event &user : trace.events) {
      if (const auto *token = tokenOf<EventToken>(user);
          token != nullptr && user.as<IssueCopy>() != nullptr)
        uses.push_back({user, token->given, user.guard & negate(equal(token->given, 0))});
      else if (const auto *wait = user.as<WaitEvents>())
        for (Term event : wait->events)
          uses.push_back({user, event, user.guard});
    }
    for (const Use &use : uses) {
      // Nothing but a copy makes a number in this range.
      const ProofObligation obligation{ir::Check::Async, &use.user};
      context.discharge(obligation, use.guard & negate(within(use.event, EventNumbers)),
                        {use.user});
      Substitution later = otherIterations(use.user.loop);
      for (const Use &release : uses)
        if (release.user.as<WaitEvents>() != nullptr && !use.guard.isFalse())
          context.discharge(obligation,
                            precedes(release.user, {use.user, &later}) & release.guard &
                                later(use.guard) & equal(release.event, later(use.event)),
                            {{release.user}, {use.user, &later}});
    }
  }

  void checkCompletion(const ProofContext &context, const Event &event) override {
    if (const auto *token = tokenOf<EventToken>(event))
      requireCompleteAtExit(context, event, Lookahead(trace, token->event, nullptr).from(event));
  }
};

} // namespace

std::unique_ptr<OrderingRule> makeCopyEventRule(HappensBefore &order) {
  return std::make_unique<CopyEventRule>(order);
}

} // namespace gpuproof::prover
