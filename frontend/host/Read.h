// Reads from host code how it launches its kernels.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <memory>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace gpuproof::frontend {
struct CompileError;
class TokenLog;
} // namespace gpuproof::frontend

namespace gpuproof::frontend::host {

struct HostCode;

/// Nothing is read for a kernel that is null.
std::shared_ptr<HostCode> readHostCode(clang::ASTContext &ast, const TokenLog &tokens,
                                       llvm::ArrayRef<CompileError> errors,
                                       llvm::ArrayRef<const clang::FunctionDecl *> kernels);

} // namespace gpuproof::frontend::host
