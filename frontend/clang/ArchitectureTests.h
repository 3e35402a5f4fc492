// Tells whether the host's compiler would see other code than the device's does.
#pragma once

#include "clang/Basic/SourceLocation.h"

#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

/// Adds each place at which the source asks for `__CUDA_ARCH__` or its like.
void recordArchitectureTests(clang::Preprocessor &preprocessor,
                             std::vector<clang::SourceLocation> &places);

/// False if all lie in functions of the device, which define no macro.
bool bearOnHost(const clang::ASTContext &ast, llvm::ArrayRef<clang::SourceLocation> places);

} // namespace gpuproof::frontend
