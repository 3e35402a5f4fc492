// Turns the host code of a parsed file into a module.
#pragma once

#include "frontend/recovery/ErrorLog.h"
#include "host/Module.h"

#include "llvm/ADT/StringSet.h"

namespace clang {
class ASTContext;
class NamedDecl;
class Sema;
} // namespace clang

namespace gpuproof::frontend {

/// The link names of the variables that device code may write, and of the functions whose addresses
/// it takes. It needs the device's view of the file.
llvm::StringSet<> findDeviceUses(clang::ASTContext &ast, const TokenLog &tokens,
                                 const std::vector<CompileError> &errors);

/// Empty for a declaration that is broken. That of a kernel is the same in both views.
std::string linkNameOf(const clang::NamedDecl &decl);

/// It instantiates what the standard library would have, so `errors` may grow meanwhile.
host::Module importHostCode(clang::Sema &sema, const TokenLog &tokens,
                            const std::vector<CompileError> &errors,
                            const llvm::StringSet<> &deviceUses, bool lacksOwnHeader);

} // namespace gpuproof::frontend
