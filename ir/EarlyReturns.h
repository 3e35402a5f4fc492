// Tells a thread that returns before a barrier from one that skips it in a branch.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/BitVector.h"

namespace gpuproof::ir {

/// The blocks at which a thread returns before `call`, which lies in `home`: each starts an arm
/// that stands before the call or in a loop around it, and does not lead to it. None unless the
/// call is a barrier of the block or a named one, and the target does not wait for threads that
/// have exited.
///
/// After inlining, such an arm may also lead on to what follows the call.
llvm::BitVector returnsBefore(const Kernel &kernel, ValueId call, BlockId home);

} // namespace gpuproof::ir
