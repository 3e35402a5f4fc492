// Which loops plainly end, so that a run may leave them out.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::interpreter {

/// Whether each iteration moves a counter towards a fixed bound, at which the loop is left. Inner
/// loops are not looked at.
bool isCounted(const ir::Kernel &kernel, const ir::Table<ir::ValueId, ir::BlockId> &blockOf,
               ir::LoopId id);

} // namespace gpuproof::interpreter
