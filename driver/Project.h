// The sources around those of a run, and which of them may include which files.
#pragma once

#include "driver/SourceFinder.h"
#include "frontend/SourceScan.h"

namespace gpuproof::driver {

/// The nearest folder above `path` that is a Git checkout, or else the nearest with a
/// gpuproof.toml.
std::optional<std::filesystem::path> projectRootOf(const std::filesystem::path &path);

/// Reads no file until it is asked. It knows no include paths and no macros, so it takes an
/// `#include` to mean each file whose path ends in that way, and leaves the rest to the compiler.
class Project {
public:
  /// Has the files below the `roots`, and the `known` ones wherever they lie.
  Project(engine::Configurations configurations, std::set<std::filesystem::path> roots,
          std::vector<std::filesystem::path> known)
      : finder(std::move(configurations)), roots(std::move(roots)), files(std::move(known)) {}

  /// Those that may include one of the `headers` or define one of the `kernels`. Paths are
  /// canonical.
  std::vector<Source> sourcesWith(const std::set<std::string> &headers,
                                  const std::set<std::string> &kernels);
  const std::vector<Source> &allSources();

private:
  void list();
  const frontend::SourceScan &scanOf(const std::string &file);
  const std::vector<std::string> &includesOf(const std::string &file);

  SourceFinder finder;
  std::set<std::filesystem::path> roots;
  std::vector<std::filesystem::path> files;
  std::vector<Source> sources;
  bool isListed = false;
  /// Absolute paths, by their last part.
  std::map<std::string, std::set<std::string>> filesByName;
  std::map<std::string, frontend::SourceScan> scans;
  std::map<std::string, std::vector<std::string>> includes;
};

} // namespace gpuproof::driver
