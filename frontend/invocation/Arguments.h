// The command line with which Clang is run.
#pragma once

#include "frontend/Frontend.h"

namespace gpuproof::frontend {

/// The options that choose each version of the language to try, in order. The first is the one
/// that the vendors' compilers default to. Only the user's own is tried if there is one.
std::vector<std::vector<std::string>> dialectsToTry(ir::Language language, const Options &options);

/// Whether a macro, given with or without its body, must be defined before the built-in headers.
bool configuresBuiltinHeaders(std::string_view macro);

/// Whether the built-in CUDA headers mean what they do under the default options.
bool suitsPrecompiledHeaders(ir::Language language, const std::vector<std::string> &dialect,
                             const Options &options);

/// For Clang's driver, starting with the program's name.
std::vector<std::string> driverArguments(const std::string &path, ir::Language language,
                                         const std::vector<std::string> &dialect,
                                         const Options &options);

/// Likewise for a host file in C.
std::vector<std::string> driverArgumentsForC(const std::string &path, const Options &options);

} // namespace gpuproof::frontend
