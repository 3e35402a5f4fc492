// Compiles generated programs for this machine, and runs them against the logging runtime.
#pragma once

#include "test/host/generate/Program.h"
#include "test/host/runtime/Log.h"

#include <filesystem>

namespace gpuproof::host_campaign {

/// Makes one executable of all the programs. Throws if they do not compile.
void compileNative(llvm::ArrayRef<Program> programs, const std::filesystem::path &executable);

/// The distinct launches of the program at `index` in the executable. Throws if it dies.
std::vector<LoggedLaunch> runNative(const std::filesystem::path &executable, size_t index,
                                    const Run &run);

} // namespace gpuproof::host_campaign
