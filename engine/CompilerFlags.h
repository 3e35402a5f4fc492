// Translates the command line of NVCC or Clang into what gpuproof needs of it.
#pragma once

#include "engine/Targets.h"

#include <filesystem>
#include <set>

namespace gpuproof::engine {

struct CompilerFlags {
  /// For Clang: those that change what the source means, in the order in which they take effect.
  std::vector<std::string> arguments;
  /// The source is compiled once for each. None if the command leaves that to the machine.
  Targets targets;
  /// Whether the command says that the file is CUDA, whatever its name.
  bool isCuda = false;

  bool operator==(const CompilerFlags &) const = default;
};

/// Whose rules a command follows for quotes, and for the separator in paths.
enum class Platform : uint8_t { Posix, Windows };

/// `command` starts with the compiler or a wrapper of it, and is run in `folder`. Fails, and names
/// the cause, if the command may change the device's code in a way that cannot be followed. The
/// files of options that it names are added to `consulted`.
llvm::Expected<CompilerFlags> translateFlags(llvm::ArrayRef<std::string> command,
                                             const std::filesystem::path &folder,
                                             Platform platform = Platform::Posix,
                                             std::set<std::string> *consulted = nullptr);

/// Whether the command says that the file is CUDA, even if it cannot be translated.
bool namesCuda(llvm::ArrayRef<std::string> command);

/// With slashes. Fails if it starts at a drive or a share of Windows.
llvm::Expected<std::string> localPath(std::string path, Platform platform);

/// A path from `folder`, as one from the current folder if it lies below that.
std::string pathFrom(const std::filesystem::path &folder, const std::filesystem::path &path);

} // namespace gpuproof::engine
