// `cp.async.wait_group` completes the older groups of its own thread (Lemma 7). The front end
// counts a thread's commits in an ordinary variable, so a copy carries its group's number, and a
// wait the first number that it leaves in flight.
#include "prover/order/OrderingRule.h"
#include "prover/trace/History.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

class CopyGroupRule final : public OrderingRule {
public:
  using OrderingRule::OrderingRule;

  Term completes(Instance copy, Instance point) override {
    const auto *token = tokenOf<GroupToken>(copy.event);
    if (token == nullptr)
      return never;
    const Term isInFlight = holdsOfRecent(
        trace, point.event, [&](const Event &event) { return misses(event, *token); });
    return negate(Substitution(group, copy(token->group))(point(isInFlight)));
  }

  void checkCompletion(const ProofContext &context, const Event &event) override {
    const auto *token = tokenOf<GroupToken>(event);
    if (token == nullptr)
      return;
    Term isInFlight = Substitution(group, token->group)(
        holdsOfLast(trace, [&](const Event &wait) { return misses(wait, *token); }));
    // The last wait of a loop is in its last whole iteration, so the invariants are needed there.
    std::deque<Substitution> renamings;
    llvm::SmallVector<ProgramPoint> points;
    for (const RolledLoop &loop : trace.loops)
      if (loop.parent == nullptr && !loop.recurrences.empty()) {
        Substitution &whole = renamings.emplace_back(
            loop.iteration, ite(atLeast(loop.last, 1), loop.last - 1, pool.constant(0)));
        isInFlight = isInFlight & implies(loop.entered, whole(successorFacts(loop, 1)));
        points.emplace_back(loop.iterationEnd, &loop, &whole);
      }
    requireCompleteAtExit(context, event, isInFlight, points);
  }

private:
  /// Null if the event is no wait for such a token. A wait names only groups that are committed, so
  /// one that names this group comes after the copy.
  Term misses(const Event &event, const GroupToken &token) const {
    using enum ir::Completion;
    const auto *wait = event.as<WaitGroup>();
    const bool applies =
        wait != nullptr && (wait->completion == token.completion ||
                            (wait->completion == BulkGroup && token.completion == BulkGroupSource));
    return applies ? lessOrEqual(wait->group, group) : Term();
  }

  /// Stands for the copy's group while the ids and iteration numbers of the waits are replaced.
  const Term group = pool.variable("group", {-twoTo(100), twoTo(100)}, tag::Placeholder);
};

} // namespace

std::unique_ptr<OrderingRule> makeCopyGroupRule(HappensBefore &order) {
  return std::make_unique<CopyGroupRule>(order);
}

} // namespace gpuproof::prover
