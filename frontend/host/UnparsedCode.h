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
} // namespace clang

namespace gpuproof::frontend::host {

class UnparsedCode {
public:
  UnparsedCode(const TokenLog &tokens, llvm::ArrayRef<CompileError> errors);

  bool isEmpty() const { return errors.empty(); }
  void addInvalid(const clang::NamedDecl &decl);

  std::optional<TokenSpan> spanOf(clang::SourceRange range) const;
  /// Whether one of the tokens has an error or names something invalid.
  bool touch(TokenSpan span) const;
  /// Likewise for the tokens of a statement that are in no block inside it.
  bool touchOwnTokens(const clang::Stmt &statement, TokenSpan span) const;
  /// Whether an error arose in the function that none of its tokens can be blamed for.
  bool spoilWhole(const clang::Decl &function) const { return spoilt.contains(&function); }
  llvm::StringSet<> wordsIn(TokenSpan span) const;

  const TokenLog &tokens;

private:
  llvm::ArrayRef<CompileError> errors;
  std::set<size_t> errorTokens;
  llvm::DenseSet<const clang::IdentifierInfo *> invalidNames;
  llvm::DenseSet<const clang::Decl *> spoilt;
};

} // namespace gpuproof::frontend::host
