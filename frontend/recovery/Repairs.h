// Changes for a second run of Clang, where the first rejected what the vendors' compilers accept.
#pragma once

#include "frontend/Frontend.h"

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace clang {
class Sema;
class SourceManager;
} // namespace clang

namespace gpuproof::frontend {

struct CompileError;
class TokenLog;

struct Repairs {
  /// Names that the program declares for itself, and that the built-in headers must leave alone.
  std::set<std::string> takenNames;
  /// Files in which the `__shared__` of objects with constructors is disguised, and the brackets of
  /// launches are joined, since Clang would reject them. No other token moves.
  std::map<std::string, std::string> files;
  bool hasNestedLaunch = false;
  /// Whether to include the standard headers that NVCC includes unasked.
  bool needsImpliedHeaders = false;

  bool operator==(const Repairs &) const = default;
};

/// Goes by the errors of a run that was given `repairs`.
void addRepairs(llvm::ArrayRef<CompileError> errors, const TokenLog &tokens,
                const clang::SourceManager &sources, Repairs &repairs);

/// Instantiates the function templates that a call with a broken argument names in full, as in
/// `scale<float><<<1, 32>>>(unknown)`. Clang leaves such a call unresolved.
void instantiateBrokenCalls(clang::Sema &sema, llvm::ArrayRef<CompileError> errors);

} // namespace gpuproof::frontend
