#include "prover/checks/Checks.h"

#include "prover/order/Phases.h"

namespace gpuproof::prover {

CheckContext::CheckContext(const analysis::Facts &facts, ObligationBuilder &builder,
                           const CheckOptions &options, ObligationSink &sink)
    : ProofContext{facts, builder, options, sink} {}

CheckContext::~CheckContext() = default;

Phases &CheckContext::happensBefore() {
  if (!order) {
    order = std::make_unique<Phases>(builder);
    checkConvergence(*this);
    checkPhases(*this, *order);
    checkEvents(*this);
  }
  return *order;
}

/// A divergence is a barrier or collective that fails to order the threads which it names.
void checkDivergence(CheckContext &context) { context.happensBefore(); }

} // namespace gpuproof::prover
