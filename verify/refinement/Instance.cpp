#include "verify/refinement/Instance.h"

#include "prover/encode/Encode.h"
#include "query/Specialize.h"
#include "verify/witness/WitnessSearch.h"

namespace gpuproof::verify {

Instance::Instance(Task task)
    : narrowed(std::move(task)), specialized(query::specialize(narrowed.query)) {
  try {
    narrowed.domain = narrowDomain(analysis::Facts(specialized), narrowed.domain,
                                   smt::Solver(narrowed.environment));
  } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
    // The wider domain is as sound, and what follows reports the limit if it meets it too.
  }
  letWrap(interpreter::findOverflows(specialized, smallestScenario(specialized, narrowed.domain),
                                     narrowed.environment.limits[Limit::OverflowProbeSteps]));
}

void Instance::letWrap(llvm::ArrayRef<ir::ValueId> instructions) {
  if (instructions.empty())
    return;
  llvm::append_range(narrowed.query.wrapping,
                     llvm::SetVector<ir::ValueId>(llvm::from_range, instructions));
  specialized = query::specialize(narrowed.query);
}

} // namespace gpuproof::verify
