// Tells which declarations might mean something else if a missing header defined a macro.
#pragma once

#include "frontend/recovery/MissingIncludes.h"
#include "frontend/recovery/Taint.h"

namespace gpuproof::frontend {

/// The causes are places in `macroUses`.
Taint taintOfMacroUses(const clang::ASTContext &ast, const TokenLog &tokens,
                       llvm::ArrayRef<MissingIncludes::MacroUse> macroUses);

} // namespace gpuproof::frontend
