// The entries for CUDA, C and C++ of a compile_commands.json.
#pragma once

#include "engine/CompilerFlags.h"
#include "frontend/Frontend.h"

#include <set>
#include <variant>

namespace gpuproof::engine {

class CompileCommands {
public:
  /// `path` is the file, or the folder that holds it. What is read or looked for, files of options
  /// too, is added to `consulted`.
  static std::variant<CompileCommands, Diagnostic> read(const std::string &path,
                                                        std::set<std::string> &consulted);

  /// Those compiled as CUDA, and those of host code. Each once, in the order of their names.
  std::vector<std::string> files() const { return pathsOf(entries); }
  std::vector<std::string> hostFiles() const { return pathsOf(hostEntries); }

  /// The distinct ways in which a file is compiled. A CUDA file with no entry, such as a header,
  /// borrows those of the nearest CUDA file that has one.
  std::variant<std::vector<CompilerFlags>, Diagnostic> flagsOf(const std::string &path) const;

private:
  struct Entry {
    std::string path;
    std::vector<CompilerFlags> flags;
    std::optional<std::string> error;
  };

  /// By canonical path.
  using Entries = std::map<std::filesystem::path, Entry>;

  static std::vector<std::string> pathsOf(const Entries &chosen);
  const Entry *nearestTo(const std::filesystem::path &path) const;

  Entries entries;
  /// These have no errors: a command of host code that cannot be followed counts as none.
  Entries hostEntries;
};

/// Where editors look for the compile commands of a file, the nearest place first.
std::vector<std::string> placesOfCompileCommands(const std::filesystem::path &path);

} // namespace gpuproof::engine
