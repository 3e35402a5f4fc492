// Tries to prove, replays the candidate counterexamples, and tries again with more precision.
#pragma once

#include "verify/Stages.h"
#include "verify/refinement/Instance.h"

namespace gpuproof::verify {

/// The loop was abandoned, because the encoder saw these overflow in the smallest launch. The
/// interpreter's probe misses those that lie behind a branch which its run does not take.
struct MustWrap {
  std::vector<ir::ValueId> instructions;
};

/// Takes the arguments not to alias, beyond what the query says.
std::variant<Decision, MustWrap> refine(const Instance &instance, const Stage &stage);

} // namespace gpuproof::verify
