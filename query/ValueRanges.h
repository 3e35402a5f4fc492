// What the directive `values` assumes. This is a step of `specialize`.
#pragma once

#include "ir/Builder.h"

namespace gpuproof::query {

/// Replaces each `ValueRange` with an assumption about each element of its buffer that is loaded.
void assumeValueRanges(ir::Builder &builder);

} // namespace gpuproof::query
