// Writes assumptions in the terms of the kernel's source.
#pragma once

#include "ir/Kernel.h"
#include "query/Assumption.h"

namespace gpuproof::query {

/// A C expression where there is one, and words otherwise. An inferred expression is there to be
/// pasted into a directive, so it has the casts that it needs. Others are only read, and have none.
/// `kernel` must have the parameters that the assumption mentions.
std::string describe(const ir::Kernel &kernel, const Assumption &assumption);

} // namespace gpuproof::query
