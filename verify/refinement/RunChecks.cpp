#include "verify/refinement/RunChecks.h"

#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {
namespace {

using ProveFunction = void (*)(prover::CheckContext &);

constexpr std::array ProveFunctions = {
#define GPUPROOF_CHECK(Name, Id, Description, Default, Needs, Applies, Grouping, Obligations)      \
  prover::Obligations,
#include "ir/Checks.def"
};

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

std::vector<ir::Check> checksThatApply(const ir::Kernel &kernel, std::vector<ir::Check> checks) {
  llvm::erase_if(checks, [&](ir::Check check) { return !ir::infoOf(check).applies(kernel); });
  return checks;
}

void runChecks(prover::CheckContext &context, const query::Checks &checks, UsedAssumptions &used) {
  const ir::Kernel &kernel = context.facts.kernel;
  const prover::Trace &trace = context.builder.trace;
  used.termination |= assumesTermination(kernel, trace);
  used.phasesEnd |= trace.hasCountingBarriers();

  // That nothing unmodelled is reached must be proved whichever checks are enabled.
  llvm::SetVector<ProveFunction> functions;
  functions.insert(prover::checkSingleThread);
  // Prerequisites go first, since their faults are the likely cause of the others.
  for (const ir::Check check : checks.enabled)
    for (const ir::Check each :
         llvm::concat<const ir::Check>(ir::infoOf(check).prerequisites, llvm::ArrayRef(check)))
      if (checks.has(each))
        functions.insert(ProveFunctions[llvm::to_underlying(each)]);
  for (const ProveFunction prove : functions)
    prove(context);
}

} // namespace gpuproof::verify
