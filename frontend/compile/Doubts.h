// Tells which declarations might mean something else if a missing header defined a macro.
#pragma once

#include "frontend/compile/Omissions.h"
#include "frontend/compile/Taint.h"

namespace gpuproof::frontend {

/// The causes are places in `doubts`.
Taint spreadDoubts(const clang::ASTContext &ast, const TokenLog &tokens,
                   llvm::ArrayRef<Omissions::Doubt> doubts);

} // namespace gpuproof::frontend
