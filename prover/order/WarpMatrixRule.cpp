// A warp stores a matrix as one, between two collectives at which it meets. So the store is ordered
// with the warp's other accesses, but the lanes' shares of one store are not with each other
// (Lemma 12). Its condition is the convergence of those collectives.
#include "prover/order/OrderingRule.h"

namespace gpuproof::prover {
namespace {

class WarpMatrixRule final : public OrderingRule {
public:
  using OrderingRule::OrderingRule;

  Term ordersAsWritten(const AccessPair &pair) override {
    const Event &a = pair.first.event;
    const Event &b = pair.second.event;
    auto isStore = [](const Access &access) {
      return access.writes && access.is(ir::AccessMode::ByWarp);
    };
    if ((!isStore(accessOf(a)) && !isStore(accessOf(b))) ||
        pair.pairing == Pairing::BetweenBlocks || pair.hasCopy())
      return never;
    const Term inSameWarp = trace.launch.inSameRun(pool.constant(ir::WarpLanes));
    const bool meetsBetween =
        std::any_of(std::min(&a, &b), std::max(&a, &b),
                    [](const Event &event) { return event.as<Collective>() != nullptr; });
    return meetsBetween ? inSameWarp
                        : inSameWarp & negate(inSameIterations(pair.first, pair.second));
  }
};

} // namespace

std::unique_ptr<OrderingRule> makeWarpMatrixRule(HappensBefore &order) {
  return std::make_unique<WarpMatrixRule>(order);
}

} // namespace gpuproof::prover
