// Lowers the body of a kernel, inlining each function that it calls.
#pragma once

#include "frontend/lower/Context.h"

namespace gpuproof::frontend {

/// Starts in the builder's block, and leaves it in the block in which the kernel returns.
void lowerBody(Context &context, const llvm::Function &kernel, llvm::ArrayRef<Directive> directives,
               llvm::ArrayRef<Scalars> arguments);

} // namespace gpuproof::frontend
