// The files of frontend/headers, which are built into the program.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace gpuproof::frontend {

/// Where Clang sees them.
constexpr std::string_view BuiltinFolder = "/<gpuproof>/";

inline std::string builtinPath(std::string_view relative) {
  return std::string(BuiltinFolder).append(relative);
}

struct BuiltinHeader {
  /// Relative to `BuiltinFolder`.
  std::string_view path;
  /// Followed by a null character.
  std::string_view text;
};

std::span<const BuiltinHeader> builtinHeaders();

/// What every CUDA file is compiled behind, precompiled under the default options. A null character
/// follows it.
std::string_view precompiledCudaHeaders();

/// Holds Clang's own headers, such as <stddef.h>, under `include`. Ends with a separator.
const std::string &clangResourceFolder();

/// Whether the file is one of ours or of Clang's, and so no place to show to the user.
inline bool isBuiltinFile(std::string_view path) {
  return path.starts_with(BuiltinFolder) || path.starts_with(clangResourceFolder());
}

} // namespace gpuproof::frontend
