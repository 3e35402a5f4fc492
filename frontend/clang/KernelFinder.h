// Finds the kernels of a parsed file, and where its variables and functions are.
#pragma once

#include "frontend/syntax/Compilation.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace gpuproof::frontend {

struct FoundKernels {
  /// In source order: kernels, instances of kernels, and the templates that have none.
  std::vector<const clang::FunctionDecl *> kernels;
  /// The kernels and instances that the file declares and does not define.
  std::vector<const clang::FunctionDecl *> declarations;
  /// What GPUVerify's `__axiom` declares.
  std::vector<const clang::FunctionDecl *> axioms;
};

/// Fills in the variables and functions of `compilation` too.
FoundKernels findKernels(const clang::ASTContext &ast, const Options &options,
                         Compilation &compilation);

/// Has no function yet.
KernelSource describeKernel(const clang::FunctionDecl &kernel);

} // namespace gpuproof::frontend
