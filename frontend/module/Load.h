// Takes a module of SPIR-V or LLVM IR, from any compiler, to where lowering starts.
#pragma once

#include "frontend/syntax/Compilation.h"

namespace gpuproof::frontend {

/// Whether the bytes start as SPIR-V or LLVM's bitcode does.
bool isBinaryModule(llvm::StringRef bytes);

Compilation loadModule(const std::string &path, llvm::StringRef bytes, const Options &options);

} // namespace gpuproof::frontend
