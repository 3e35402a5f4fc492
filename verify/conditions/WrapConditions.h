// Conditions under which index arithmetic does not wrap.
#pragma once

#include "verify/conditions/Condition.h"

namespace gpuproof::verify {

/// Upper bounds on the `open` quantities and on their products.
Conditions proposeBoundsAgainstWrapping(const Task &task, llvm::ArrayRef<Quantity> open);

/// Upper bounds on the `open` quantities, so low that what still wraps does not do so by their
/// size.
Conditions proposeSmallSizes(const Task &task, llvm::ArrayRef<Quantity> open);

/// `nowrap` for the buffers whose accesses depend on arithmetic that may overflow. None if any such
/// arithmetic has nothing `unbounded` in it, since that overflow is a fault.
Conditions proposeNoWrap(const Task &task, llvm::ArrayRef<Quantity> unbounded);

} // namespace gpuproof::verify
