// Conditions on arguments that any sensible caller meets.
#pragma once

#include "verify/conditions/Condition.h"
#include "verify/conditions/OpenInputs.h"

namespace gpuproof::verify {

struct ArgumentConditions {
  /// That sizes and strides are positive, and that a stride spans the index that it is added to.
  Conditions shapes;
  /// Upper bounds under which index arithmetic does not wrap, given `shapes`.
  Conditions bounds;
  /// That it does not, in so many words. This proves more, but a caller cannot test it as easily.
  Conditions noWrap;
  /// Small sizes. A fault that shows at these is one that `noWrap` must not excuse.
  Conditions smallSizes;
};

/// Reads them off the kernel's indices.
ArgumentConditions proposeArgumentConditions(const Task &task, const OpenInputs &inputs);

/// The least strides alone, of the arguments that `known` bounds and given that.
Conditions proposeStridesUnder(const Task &task, const Conditions &known);

} // namespace gpuproof::verify
