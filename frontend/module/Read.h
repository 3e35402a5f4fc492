// From the bytes of a module to valid LLVM IR for a target that we know.
#pragma once

#include "frontend/module/Caveats.h"
#include "frontend/syntax/Compilation.h"

namespace gpuproof::frontend {

/// Sets the language and the module, or else adds an error and returns false. Each function has
/// lines, and the built-in functions for SPIR are those of OpenCL C.
bool readModule(const std::string &path, llvm::StringRef bytes, const Options &options,
                Compilation &compilation, Caveats &caveats);

/// With a body.
bool isKernel(const llvm::Function &function);

} // namespace gpuproof::frontend
