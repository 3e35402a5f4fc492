// Lanes that run in lock step keep to program order, but for one instruction and for the arms of a
// branch (Lemma 12). The user asks for this with --warp-sync, so it has no conditions.
#include "prover/order/HappensBefore.h"

namespace gpuproof::prover {
namespace {

class LockStepRule final : public OrderingRule {
public:
  using OrderingRule::OrderingRule;

  Term ordersAsWritten(const AccessPair &pair) override {
    if (!order.options.warpSize || pair.pairing == Pairing::BetweenBlocks || pair.hasCopy())
      return never;
    Term isOrdered = trace.launch.inSameRun(pool.constant(*order.options.warpSize));
    const analysis::ControlFlow &flow = order.facts.flow;
    const ir::BlockId first = flow.blockOf(pair.first.event.instruction);
    const ir::BlockId second = flow.blockOf(pair.second.event.instruction);
    // An arm that leaves a loop may be put off until the other lanes have left it too.
    if (first != second && flow.leavesLoopAround(first, second))
      isOrdered = isOrdered & negate(precedes(pair.first, pair.second));
    if (first != second && flow.leavesLoopAround(second, first))
      isOrdered = isOrdered & precedes(pair.first, pair.second);
    if (&pair.first.event == &pair.second.event || flow.areExclusive(first, second))
      isOrdered = isOrdered & negate(inSameIterations(pair.first, pair.second));
    return isOrdered;
  }
};

} // namespace

std::unique_ptr<OrderingRule> makeLockStepRule(HappensBefore &order) {
  return std::make_unique<LockStepRule>(order);
}

} // namespace gpuproof::prover
