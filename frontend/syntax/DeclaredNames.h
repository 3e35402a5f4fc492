// Guesses what a declaration declares from its tokens, where Clang made no tree of it.
#pragma once

#include "frontend/syntax/TokenLog.h"

#include "clang/AST/DeclarationName.h"

#include <vector>

namespace gpuproof::frontend {

struct DeclaredName {
  enum class Role : uint8_t {
    Declared,
    /// A template of which it is an explicit specialisation.
    Specialised,
    /// A type among the parameters of an operator.
    Operand,
  };

  clang::DeclarationName name;
  Role role = Role::Declared;
};

enum class Sought : uint8_t {
  /// Functions, specialisations and what `using` brings in.
  Overloads,
  /// Types and variables too.
  Everything,
};

/// Those that lie in no function, class or initialiser.
std::vector<TokenSpan> outerClausesOf(const TokenLog &tokens);
bool opensNamespace(const TokenLog &tokens, TokenSpan clause);

/// Errs towards too many names.
std::vector<DeclaredName> namesDeclaredBy(llvm::ArrayRef<clang::Token> clause, Sought sought,
                                          const clang::ASTContext &ast);

} // namespace gpuproof::frontend
