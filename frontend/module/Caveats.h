// What the verdicts on a module's kernels must say of the way in which it was read.
#pragma once

#include "frontend/lower/DeviceCode.h"

namespace gpuproof::frontend {

/// Each is about a function, and holds for the kernels that may call it.
class Caveats {
public:
  /// With no function, it is about all kernels.
  void assume(const llvm::Function *function, std::string sentence) {
    assumptions.emplace_back(function, std::move(sentence));
  }
  void refuse(const llvm::Function &function, llvm::StringRef construct) {
    obstacles.try_emplace(&function, construct);
  }

  void applyTo(KernelSource &kernel) const;

private:
  std::vector<std::pair<const llvm::Function *, std::string>> assumptions;
  std::map<const llvm::Function *, std::string> obstacles;
};

} // namespace gpuproof::frontend
