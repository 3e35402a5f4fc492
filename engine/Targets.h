// The CUDA targets, by the names that compilers give them.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace gpuproof::engine {

/// Names such as `sm_80` and `sm_90a`, each once and the oldest first.
using Targets = std::vector<std::string>;

/// Adds what `name` stands for: a real or virtual architecture, `all` or `all-major`.
llvm::Error addTargets(Targets &targets, llvm::StringRef name);

/// The definition of `__CUDA_ARCH_LIST__` in a build for them all, as a compiler argument.
std::string archListOf(const Targets &targets);

} // namespace gpuproof::engine
