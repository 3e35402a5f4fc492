// Follows what is wrong or doubtful in a file to the declarations whose meaning it may change.
#pragma once

#include "frontend/syntax/DeclaredNames.h"
#include "frontend/syntax/TokenLog.h"

#include <map>
#include <set>

namespace clang {
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace gpuproof::frontend {

/// The tree shows what a declaration uses, but not the overload or specialisation that it would
/// have used. That has the same name, though. So a declaration is clean if no cause lies among its
/// tokens, and if none of them is a name whose meaning a cause may have changed.
class Taint {
public:
  /// Places in a list that the owner keeps.
  using Causes = std::set<size_t>;

  Taint(const clang::ASTContext &ast, const TokenLog &tokens) : ast(ast), tokens(tokens) {}

  void mark(size_t token, size_t cause) { causesByToken.emplace(token, cause); }
  void mark(const clang::Decl &decl, size_t cause) { causesByDecl[&decl].insert(cause); }
  /// Marks all that names `decl`.
  void spoil(const clang::NamedDecl &decl, const Causes &causes);
  /// Notes that a declaration of this name may be missing before that token.
  void lose(size_t token, DeclaredName name, size_t cause);
  /// To be called once, after all of the above.
  void spread();

  /// Those that bear on `decl` itself. What it uses may have more.
  Causes causesOf(const clang::Decl &decl) const;
  /// Those that lie where `__device__` or `__global__` could stand.
  Causes causesOfSpace(const clang::FunctionDecl &function) const;
  Causes causesWithin(TokenSpan span) const;
  size_t lastCauseUpTo(size_t token) const;
  const std::multimap<size_t, size_t> &marks() const { return causesByToken; }

private:
  using Names = llvm::DenseMap<clang::DeclarationName, Causes>;

  Causes causesOfHead(const clang::FunctionDecl &function, TokenSpan head) const;
  void spreadTo(const clang::FunctionDecl &function, TokenSpan head);
  void spreadTo(const clang::NamedDecl &decl);
  void spreadToDropped(TokenSpan clause);
  Names &namesFor(DeclaredName::Role role);

  std::optional<TokenSpan> spanOf(const clang::Decl &decl) const;
  /// Leaves out the functions of a class, which answer for themselves.
  std::vector<TokenSpan> ownSpansOf(const clang::Decl &decl) const;
  /// Those that lie in these tokens, and those of the names there that `decl` does not declare.
  Causes causesIn(llvm::ArrayRef<TokenSpan> spans, const clang::Decl *decl) const;
  Causes causesOfRivals(const clang::Decl &decl) const;

  const clang::ASTContext &ast;
  const TokenLog &tokens;
  std::multimap<size_t, size_t> causesByToken;
  llvm::DenseMap<const clang::Decl *, Causes> causesByDecl;
  std::multimap<size_t, std::pair<DeclaredName, size_t>> lossesByToken;
  Names spoiltNames;
  Names specialisedNames;
  Names operandNames;
};

/// Those outside functions, in source order. A template or a `friend` gives what it declares.
std::vector<const clang::NamedDecl *> declarationsOf(const clang::ASTContext &ast);

/// Whether the body can decide types and overloads elsewhere, with no call left in the tree.
bool bodyShapesTypes(const clang::FunctionDecl &function);

} // namespace gpuproof::frontend
