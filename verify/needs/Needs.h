// Settles what the proofs of the other checks take for granted about the caller.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

struct DecisionWithNeeds {
  Decision decision;
  /// Empty unless the kernel is proved, under conditions or not.
  std::vector<Need> needs;
};

/// What `decide` makes of the task, with the faults of overflow, of alignment and of buffers whose
/// size is not stated, and with the needs. It is asked again if some arithmetic has to wrap.
DecisionWithNeeds decideWithNeeds(Task task, llvm::function_ref<Decision(const Task &)> decide);

} // namespace gpuproof::verify
