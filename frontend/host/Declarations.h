// Which declarations a file has, and what a piece of code mentions.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <vector>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class NamedDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace gpuproof::frontend {

/// The declaration that stands for all those of a function: its definition, if there is one.
const clang::FunctionDecl *representativeOf(const clang::FunctionDecl *function);
bool runsOnHost(const clang::FunctionDecl &function);
/// Whether it comes from the compiler, the system's headers, the built-in ones or a known library.
bool isOfLibrary(const clang::Decl &decl);

/// What the user's own files declare, with the instances of templates.
struct Declarations {
  explicit Declarations(const clang::ASTContext &ast);

  llvm::SetVector<const clang::FunctionDecl *> functions;
  /// Those with static storage.
  llvm::SetVector<const clang::VarDecl *> variables;
  std::vector<const clang::NamedDecl *> invalid;
};

/// What a piece of code mentions. A lambda counts as a mention of its call operators.
struct Mentions {
  Mentions() = default;
  explicit Mentions(const clang::Stmt *code) { add(code); }

  void add(const clang::Stmt *root);

  llvm::SetVector<const clang::FunctionDecl *> functions;
  llvm::SetVector<const clang::VarDecl *> variables;
  /// The variables that are used otherwise than by reading their value, or that of a part.
  llvm::DenseSet<const clang::VarDecl *> exposed;
  /// Their text may name a variable.
  std::vector<std::string> assemblies;
  bool hasJump = false;
};

} // namespace gpuproof::frontend
