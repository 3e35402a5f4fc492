// The environment in which a program is recorded.
#pragma once

#include "recorder/Process.h"

#include <llvm/Support/Error.h>

#include <filesystem>

namespace gpuproof::recorder {

/// Loads the layer, and turns off those caches of binaries that are known and that the user has not
/// set up.
llvm::Expected<Environment> layerEnvironment(const std::filesystem::path &journal);

} // namespace gpuproof::recorder
