// Runs Clang in this process.
#pragma once

#include "frontend/syntax/Compilation.h"

namespace gpuproof::frontend {

/// With the folder of `cccl`, its libraries are read from there.
Compilation compile(const std::string &path, ir::Language language, const Options &options,
                    const std::optional<std::string> &cccl = std::nullopt);

/// Of a file in C or C++ that holds no kernel. Only `hostCode` and the lists of files are filled
/// in, and `errors` if there is no host code.
Compilation compileHostFile(const std::string &path, const Options &options);

} // namespace gpuproof::frontend
