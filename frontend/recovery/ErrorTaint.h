// Tells which declarations may not mean what their author wrote, because of errors.
#pragma once

#include "frontend/recovery/ErrorLog.h"
#include "frontend/recovery/Taint.h"

namespace gpuproof::frontend {

/// After an error Clang goes on, but it takes unknown types for `int`, passes over invalid
/// overloads, and drops declarations, and statements that name invalid ones, with no further word.
/// So the tree cannot show that a declaration is whole. It is whole if no error taints it.
class ErrorTaint {
public:
  /// Places in the list of errors.
  using Errors = Taint::Causes;

  ErrorTaint(const clang::ASTContext &ast, const TokenLog &tokens,
             llvm::ArrayRef<CompileError> errors);

  /// Those that bear on `decl` itself. What it uses may have more.
  Errors errorsOf(const clang::Decl &decl) const;
  /// A definition of a kernel that Clang did not read as one.
  struct LostKernel {
    /// Null if the tokens do not show it.
    const clang::Token *name;
    Errors causes;
  };
  std::vector<LostKernel> lostKernels() const;
  /// Those that may have cost a whole kernel or an `instantiate` directive.
  Errors errorsOfLostKernels() const;
  /// The syntax errors in declarations outside functions that have no other cause.
  Errors straySyntaxErrors() const;

private:
  void noteLostNames(const clang::ASTContext &ast);
  Errors errorsOfKernelsTakenForHostCode() const;
  bool declaresKernel(TokenSpan clause) const;

  const TokenLog &tokens;
  llvm::ArrayRef<CompileError> errors;
  Taint taint;
  /// By the first token of the clause that names each.
  std::multimap<size_t, const clang::FunctionDecl *> functionsByClause;
};

} // namespace gpuproof::frontend
