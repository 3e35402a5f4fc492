// What the text of a file shows of its kernels and headers, with no preprocessing.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace gpuproof::frontend {

/// Covers all branches of conditionals, and leaves out comments and strings.
struct SourceScan {
  struct Name {
    std::string text;
    /// In bytes, from the start of the text.
    int offset;
  };

  /// Those that have a body.
  std::vector<Name> kernels;
  /// As they are spelled, less the quotes or brackets.
  std::vector<Name> includes;
  /// The offset of each `<<<`.
  std::vector<int> launches;
  /// Whether it holds a word that can declare a kernel, or a launch.
  bool mentionsKernel = false;
};

bool isKernelKeyword(llvm::StringRef word);

/// `isKernelMacro` tells the further words that declare a kernel.
SourceScan scanSource(const std::string &text,
                      llvm::function_ref<bool(llvm::StringRef)> isKernelMacro = nullptr);

} // namespace gpuproof::frontend
