// Translates the command line of NVCC or Clang into what gpuproof needs of it.
#pragma once

#include <llvm/Support/Error.h>

#include <filesystem>
#include <optional>
#include <vector>

namespace gpuproof::engine {

struct CompilerFlags {
  /// For Clang: those that change what the source means.
  std::vector<std::string> arguments;
  /// The newest of the targets.
  std::optional<std::string> arch;
  /// Whether `-x` names CUDA.
  bool isCuda = false;

  bool operator==(const CompilerFlags &) const = default;
};

/// `command` starts with the compiler, and is run in `folder`. Fails if a file of options cannot be
/// read.
llvm::Expected<CompilerFlags> translateFlags(std::vector<std::string> command,
                                             const std::filesystem::path &folder);

/// A path from `folder`, as one from the current folder if it lies below that.
std::string pathFrom(const std::filesystem::path &folder, const std::filesystem::path &path);

} // namespace gpuproof::engine
