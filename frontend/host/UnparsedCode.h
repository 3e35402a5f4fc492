// Tells which host code the syntax tree does not show faithfully, because of errors.
//
// Clang drops or patches a statement that holds an error, and silently one that names an invalid
// declaration. Only their tokens still tell what such statements may do.
#pragma once

#include "frontend/recovery/ErrorLog.h"
#include "frontend/syntax/TokenLog.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

#include <set>

namespace clang {
class NamedDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace gpuproof::frontend {

class UnparsedCode {
public:
  UnparsedCode(const TokenLog &tokens, const std::vector<CompileError> &errors);

  bool isEmpty() const { return errors.empty(); }
  void addInvalid(const clang::NamedDecl &decl);

  std::optional<TokenSpan> spanOf(clang::SourceRange range) const;
  /// Whether one of the tokens has an error or names something invalid.
  bool touch(TokenSpan span) const;
  bool touch(clang::SourceRange range) const;
  /// Likewise for the tokens of a statement that are in no block inside it, and in no part that
  /// `partApart` gives.
  bool
  touchOwnTokens(const clang::Stmt &statement, TokenSpan span,
                 llvm::function_ref<std::optional<TokenSpan>(const clang::Stmt &)> partApart) const;
  /// Whether a statement really ends where its tree does, so that its last part was not dropped.
  bool endsThere(TokenSpan span) const;
  std::optional<TokenSpan> spanOfDeclaration(const clang::VarDecl &variable) const;
  /// Whether an error may have cost the variable its initialiser.
  bool spoil(const clang::VarDecl &variable) const;
  /// Whether an error arose in the function that none of its tokens can be blamed for.
  bool spoilWhole(const clang::Decl &function) const;
  llvm::StringSet<> wordsIn(TokenSpan span) const;

  const TokenLog &tokens;

private:
  /// Takes in the errors that have been added since.
  void update() const;

  const std::vector<CompileError> &errors;
  mutable size_t seenErrors = 0;
  mutable std::set<size_t> errorTokens;
  mutable llvm::DenseSet<const clang::Decl *> spoilt;
  /// Each with the tokens in which it may be meant.
  llvm::DenseMap<const clang::IdentifierInfo *, llvm::SmallVector<TokenSpan, 1>> invalidNames;
};

} // namespace gpuproof::frontend
