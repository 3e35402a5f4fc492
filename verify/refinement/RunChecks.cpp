// Which of the prover's checks a query takes.
#include "verify/refinement/RunChecks.h"

namespace gpuproof::verify {
namespace {

/// A thread that never leaves a loop misses the barriers after it, and the stores that `covers`
/// needs.
bool assumesTermination(const ir::Kernel &kernel, const prover::Trace &trace) {
  return llvm::any_of(trace.loops, [&](const prover::RolledLoop &loop) {
    return !loop.surelyEnds && llvm::any_of(trace.events, [&](const prover::Event &event) {
      const auto *extent = event.as<prover::Extent>();
      return (extent != nullptr && kernel.objects[extent->object].covers) ||
             ((event.as<prover::Barrier>() != nullptr ||
               event.as<prover::Collective>() != nullptr) &&
              (loop.continues & loop.entered).has(prover::tag::Thread));
    });
  });
}

} // namespace

/// Barriers and waits order nothing unless all threads meet them, with live events.
bool needs(const query::Checks &checks, ir::Check check) {
  return checks.has(check) || ((check == ir::Check::Divergence || check == ir::Check::Async) &&
                               (checks.has(ir::Check::Race) || checks.has(ir::Check::Divergence)));
}

std::vector<ir::Check> checksThatApply(const ir::Kernel &kernel, std::vector<ir::Check> checks) {
  auto has = [&](ir::Opcode opcode) {
    return llvm::any_of(kernel.values,
                        [&](const ir::Instruction &each) { return each.opcode == opcode; });
  };
  bool covers = llvm::any_of(kernel.objects,
                             [](const ir::Object &object) { return object.covers.has_value(); });
  llvm::erase_if(checks, [&](ir::Check check) {
    return (check == ir::Check::Async && !has(ir::Opcode::WorkGroupCopy) &&
            !has(ir::Opcode::AsyncCopy) && !has(ir::Opcode::MbarrierArrive)) ||
           (check == ir::Check::Assertion && !has(ir::Opcode::Assert)) ||
           (check == ir::Check::Coverage && !covers);
  });
  return checks;
}

void runChecks(prover::CheckContext &context, const query::Checks &checks, UsedAssumptions &used) {
  const ir::Kernel &kernel = context.facts.kernel;
  const prover::Trace &trace = context.builder.trace;
  for (const ir::ValueId id : trace.assumedNotToWrap)
    used.noWrap.insert(kernel[id].as<ir::NoWrap>());
  used.termination |= assumesTermination(kernel, trace);
  used.phasesEnd |= trace.hasCountingBarriers();

  checkSingleThread(context);
  if (checks.has(ir::Check::Divergence))
    checkDivergence(context);
  if (checks.has(ir::Check::Async))
    checkAsyncCopies(context);
  if (checks.has(ir::Check::Race))
    checkRaces(context);
  if (checks.has(ir::Check::Coverage))
    checkCoverage(context);
}

} // namespace gpuproof::verify
