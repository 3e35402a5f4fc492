// Finds the kernels that a file launches or holds, but that did not come out of its compilation.
#pragma once

#include "frontend/clang/KernelFinder.h"
#include "frontend/recovery/ErrorLog.h"
#include "frontend/recovery/MissingIncludes.h"

namespace gpuproof::frontend {

struct ParsedFile {
  const clang::ASTContext &ast;
  const TokenLog &tokens;
  llvm::ArrayRef<CompileError> errors;
  const MissingIncludes &missingIncludes;
  const FoundKernels &findKernels;
  const Options &options;
};

/// Adds an error for each that the user can bring back with an option, and a kernel with an
/// obstacle for the rest. One that the given macros turn off is only noted.
void addMissedKernels(const ParsedFile &file, Compilation &compilation);

} // namespace gpuproof::frontend
