// Runs Clang in this process.
#pragma once

#include "frontend/lower/Compilation.h"

namespace gpuproof::frontend {

Compilation compile(const std::string &path, ir::Language language, const Options &options);

} // namespace gpuproof::frontend
