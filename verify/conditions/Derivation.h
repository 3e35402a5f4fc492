// Reads conditions off an obligation that failed.
#pragma once

#include "verify/conditions/EncodedKernel.h"
#include "verify/conditions/OpenInputs.h"

namespace gpuproof::verify {

/// Conditions on open inputs that would each take away one way for the obligation to fail. Whether
/// they prove anything, or are mere excuses, is for the caller to find out. `encoded` must have
/// unbounded arithmetic.
Conditions deriveConditions(const Task &task, const EncodedKernel &encoded,
                            const OpenInputs &inputs, const Failure &failure);

/// That the functions with no body are pure, where they can be.
Conditions derivePurity(const ir::Kernel &kernel);

} // namespace gpuproof::verify
