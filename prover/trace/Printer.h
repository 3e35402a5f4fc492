// Writes a trace as text, for developers.
#pragma once

#include "prover/trace/Trace.h"

#include "llvm/Support/raw_ostream.h"

namespace gpuproof::prover {

/// Its events and facts in program order, each under the loops around it.
void print(const Trace &trace, const ir::Kernel &kernel, llvm::raw_ostream &out);

} // namespace gpuproof::prover
