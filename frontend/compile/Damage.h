// Tells which declarations may not mean what their author wrote, because of errors.
#pragma once

#include "frontend/compile/ErrorLog.h"
#include "frontend/compile/TokenLog.h"

#include "clang/AST/DeclarationName.h"

#include <set>

namespace clang {
class ASTContext;
class DeclContext;
class NamedDecl;
} // namespace clang

namespace gpuproof::frontend {

/// After an error Clang goes on, but it takes unknown types for `int`, passes over invalid
/// overloads, and drops declarations, and statements that name invalid ones, with no further word.
/// So the tree cannot show that a declaration is whole. It is whole if no error lies among its
/// tokens, and if none of them is a name that an error may have taken a meaning from.
class Damage {
public:
  /// Places in the list of errors.
  using Errors = std::set<size_t>;

  Damage(const clang::ASTContext &ast, const TokenLog &tokens, llvm::ArrayRef<CompileError> errors);

  /// Those that bear on `decl` itself. What it uses may have more.
  Errors errorsOf(const clang::Decl &decl) const;
  /// Those that may have cost a whole kernel or an `instantiate` directive.
  Errors errorsOfLostKernels() const;
  /// The syntax errors in declarations outside functions that have no other cause.
  Errors straySyntaxErrors() const;

private:
  void survey(const clang::DeclContext &scope);
  void surveyDeclaration(const clang::NamedDecl &decl);
  void spoilLostNames();
  void spoil(const clang::NamedDecl &decl, const Errors &causes);

  std::optional<TokenSpan> spanOf(const clang::Decl &decl) const;
  /// Leaves out the functions of a class, which answer for themselves.
  std::vector<TokenSpan> ownSpansOf(const clang::Decl &decl) const;
  Errors errorsWithin(TokenSpan span) const;
  Errors errorsNamedIn(TokenSpan span, const clang::Decl &decl) const;
  size_t lastErrorUpTo(size_t token) const;

  const TokenLog &tokens;
  llvm::ArrayRef<CompileError> errors;
  /// The number of the token at which each error lies.
  std::multimap<size_t, size_t> errorsByToken;
  llvm::DenseMap<const clang::Decl *, Errors> errorsByContext;
  llvm::DenseMap<clang::DeclarationName, Errors> spoiltNames;
  /// The first tokens of the clauses that name a function, and of those that name a kernel.
  std::set<size_t> functionClauses;
  std::set<size_t> kernelClauses;
};

bool isKernel(const clang::Decl &decl);

} // namespace gpuproof::frontend
