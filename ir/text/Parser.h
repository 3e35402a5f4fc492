// Reads a kernel from the text that `print` writes, so that a test needs no compiler.
#pragma once

#include "ir/Kernel.h"

#include "llvm/Support/Error.h"

namespace gpuproof::ir {

/// The text has no source types, so each object becomes an array of `int`. An instruction with no
/// `; line N` is located at its own line of the text.
llvm::Expected<Kernel> parse(llvm::StringRef text);

} // namespace gpuproof::ir
