// What one gpuproof.toml says.
#pragma once

#include "engine/Options.h"

#include <llvm/Support/GlobPattern.h>

#include <filesystem>

namespace gpuproof::engine {

/// Stands for files and folders below a configuration file, with all that they hold.
class PathPattern {
public:
  /// A pattern with a slash before its end starts at the configuration's folder, and any other
  /// matches at any depth.
  static llvm::Expected<PathPattern> create(llvm::StringRef text);

  bool matches(const std::filesystem::path &relativePath) const;

private:
  /// The glob points into its text.
  std::shared_ptr<const std::string> text;
  llvm::GlobPattern glob;
};

struct ConfigurationFile {
  struct Section {
    /// Empty for the top level, which is about all files.
    std::vector<PathPattern> paths;
    std::vector<Choice> choices;
    std::vector<frontend::KernelDirective> directives;
  };

  /// Absolute.
  std::filesystem::path folder;
  std::vector<PathPattern> exclusions;
  /// The top level, and then each `[[files]]`.
  std::vector<Section> sections;
};

/// Gives the first thing that is wrong with the file, if anything is.
std::variant<ConfigurationFile, Diagnostic> readConfiguration(const std::string &path);

} // namespace gpuproof::engine
