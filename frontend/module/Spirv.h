// What is checked of the words of SPIR-V before the translator sees them.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace gpuproof::frontend {

bool isSpirv(llvm::StringRef bytes);

struct SpirvBinary {
  /// In this machine's byte order.
  std::string bytes;
  /// Those of its specialisation constants.
  std::vector<uint32_t> specIds;
};

/// Checks that the module is whole and is for OpenCL.
llvm::Expected<SpirvBinary> checkSpirv(llvm::StringRef bytes);

} // namespace gpuproof::frontend
