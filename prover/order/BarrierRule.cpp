// A barrier orders what is complete when one thread passes it before what the other does after it.
// For ordinary accesses `BarrierIntervals` has seen to that (Lemma 6). A copy is complete there
// only if its thread has waited for it (Lemma 7).
#include "prover/order/HappensBefore.h"
#include "prover/trace/History.h"

namespace gpuproof::prover {
namespace {

class BarrierRule final : public OrderingRule {
public:
  using OrderingRule::OrderingRule;

  Term ordersAsWritten(const AccessPair &pair) override {
    if (pair.which != AccessPair::Case::AfterCopy)
      return never;
    // This looks back from the second access, so until `asInPair` the issuer is the other thread.
    const Event &copy = pair.first.event;
    Substitution issuer = trace.launch.exchange(pair.pairing);
    Substitution atIssue = builder.secondThread(pair.pairing, copy.loop);
    const Term isInFlight = holdsOfRecent(trace, pair.second.event, [&](const Event &barrier) {
      Term bothPass = pair.barriers.orders(barrier);
      if (bothPass.isFalse())
        return Term();
      if (pair.barriers.mayBeMissed(barrier))
        bothPass = bothPass & otherComesTo(barrier, issuer);
      return negate(bothPass & order.completes({copy, &atIssue}, {barrier, &issuer}));
    });
    Substitution asInPair = builder.secondThread(pair.pairing, pair.second.event.loop);
    for (const RolledLoop *loop = copy.loop; loop != nullptr; loop = loop->parent)
      asInPair.set(loop->otherIteration, loop->iteration);
    return negate(asInPair(isInFlight));
  }

  void checkConditions(const ProofContext &context) override { checkConvergence(context); }
};

} // namespace

std::unique_ptr<OrderingRule> makeBarrierRule(HappensBefore &order) {
  return std::make_unique<BarrierRule>(order);
}

} // namespace gpuproof::prover
