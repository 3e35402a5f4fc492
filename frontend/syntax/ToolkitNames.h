// The names that the CUDA toolkit declares, whether or not the built-in headers do.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace gpuproof::frontend {

/// The scopes beside those of the libraries, which go by their outermost namespaces.
constexpr llvm::StringRef GlobalScope = "::";
constexpr llvm::StringRef AnyClass = "members";

bool isToolkitLibrary(llvm::StringRef outermostNamespace);
bool toolkitDeclares(llvm::StringRef scope, llvm::StringRef name);
bool toolkitDeclaresAnywhere(llvm::StringRef name);

} // namespace gpuproof::frontend
