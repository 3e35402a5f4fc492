// The pure operations of host code, on numbers and on pointers.
#pragma once

#include "host/state/Memory.h"

namespace gpuproof::host {

/// A pointer whose bits are used in a way that is not followed escapes.
Term compute(Terms &terms, Memory &memory, const Regions &regions, const op::Compute &operation,
             llvm::ArrayRef<Term> operands);

} // namespace gpuproof::host
