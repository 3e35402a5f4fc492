// Finds the declarations that a kernel's meaning rests on.
#pragma once

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace clang {
class Decl;
} // namespace clang

namespace gpuproof::frontend {

class Uses {
public:
  /// `root`, and the functions, variables and types that it uses, however indirectly.
  std::vector<const clang::Decl *> closureOf(const clang::Decl &root);

  /// Whether one of the declarations in some closure holds an expression that Clang gave up on.
  bool holdsErrors(const clang::Decl &decl) const { return nodes.at(&decl).holdsErrors; }

private:
  struct Node {
    std::vector<const clang::Decl *> used;
    bool holdsErrors;
  };

  const Node &nodeOf(const clang::Decl &decl);

  llvm::DenseMap<const clang::Decl *, Node> nodes;
};

/// The declaration in a template that `decl` is an instance of, or else `decl`.
const clang::Decl &patternOf(const clang::Decl &decl);

bool isKernel(const clang::Decl &decl);

/// Whether a kernel cannot call this function, or read this variable.
bool belongsToHost(const clang::Decl &decl);

} // namespace gpuproof::frontend
