// Makes a program that fails shorter.
#pragma once

#include "test/host/generate/Program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gpuproof::host_campaign {

/// Removes blocks, their braces and single lines for as long as the result still `fails`. It may be
/// asked about programs that do not compile or have undefined behaviour.
Program shrink(Program program, llvm::function_ref<bool(const Program &)> fails);

} // namespace gpuproof::host_campaign
