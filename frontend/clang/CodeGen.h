// Generates LLVM IR for the kernels of a parsed file, whatever errors the rest of it has.
#pragma once

#include "frontend/syntax/Compilation.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace gpuproof::frontend {

class ErrorLog;
class TokenLog;
struct MissingIncludes;

/// Fills in the module and kernels of `compilation`, and adds to its errors and warnings.
void generate(clang::CompilerInstance &compiler, const Options &options, const TokenLog &tokens,
              const MissingIncludes &missingIncludes, ErrorLog &log, Compilation &compilation);

} // namespace gpuproof::frontend
