// The CUDA entries of a compile_commands.json.
#pragma once

#include "engine/CompilerFlags.h"
#include "frontend/Frontend.h"

#include <variant>

namespace gpuproof::engine {

class CompileCommands {
public:
  /// `path` is the file, or the folder that holds it.
  static std::variant<CompileCommands, frontend::Diagnostic> read(const std::string &path);

  /// Each once, in the order of their names.
  std::vector<std::string> files() const;

  /// The distinct ways in which a file is compiled. A CUDA file with no entry, such as a header,
  /// borrows those of the nearest that has one.
  std::variant<std::vector<CompilerFlags>, frontend::Diagnostic>
  flagsOf(const std::string &path) const;

private:
  struct Entry {
    std::string path;
    std::vector<CompilerFlags> flags;
    std::optional<std::string> complaint;
  };

  const Entry *nearestTo(const std::filesystem::path &path) const;

  /// By canonical path.
  std::map<std::filesystem::path, Entry> entries;
};

/// The compile_commands.json in the nearest folder above `path` that has one, or has one in
/// `build`.
std::optional<std::string> findCompileCommands(const std::filesystem::path &path);

} // namespace gpuproof::engine
