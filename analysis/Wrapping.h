// Decides which arithmetic is assumed not to wrap.
#pragma once

#include "analysis/Relevance.h"

namespace gpuproof::analysis {

/// Leaves `NoWrap` on exactly what the default assumptions cover: signed arithmetic on the way to
/// an address or a branch, and the steps of loop counters that count up. Then applies `nowrap`.
void applyDefaultNoWrap(ir::Kernel &kernel);

/// Whether the kernel mostly reads each value as signed. A wrong guess costs only precision.
ir::Table<ir::ValueId, uint8_t> guessSignedness(const ir::Kernel &kernel);

} // namespace gpuproof::analysis
