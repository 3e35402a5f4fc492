// Writes a kernel as text, for people and for tests.
#pragma once

#include "ir/Kernel.h"

#include "llvm/Support/raw_ostream.h"

namespace gpuproof::ir {

void print(const Kernel &kernel, llvm::raw_ostream &out);

} // namespace gpuproof::ir
