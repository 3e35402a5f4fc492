// Finds the files that hold kernels, and the configuration of each.
#pragma once

#include "engine/Configuration.h"
#include "frontend/Language.h"

#include <set>

namespace gpuproof::driver {

struct Source {
  std::string path;
  engine::Configurations::Entry configuration;
  /// Whether the command line names it, and no search found it.
  bool isNamed = false;
  engine::Job::Role role = engine::Job::Role::PossiblePart;
};

std::filesystem::path absolutePath(const std::filesystem::path &path);

class SourceFinder {
public:
  using Entry = engine::Configurations::Entry;
  enum class Exclusions : uint8_t { Apply, Ignore };

  explicit SourceFinder(engine::Configurations configurations)
      : configurations(std::move(configurations)) {}

  /// Empty if the configuration is broken, which is added to `errors` once.
  std::optional<Entry> lookUp(const std::filesystem::path &path);

  /// The files below `folder` in the order of their names, less hidden ones and those behind links
  /// to folders or in excluded folders.
  std::vector<std::filesystem::path> filesIn(const std::filesystem::path &folder,
                                             Exclusions exclusions);

  /// The canonical paths of the files that the compile commands of `entry` compile as CUDA, each
  /// with its spelling there. Null if there are no commands.
  const std::map<std::string, std::string> *compiledFiles(const Entry &entry);

  /// Empty unless the file is a source in one of our languages, and is not excluded.
  std::optional<Source> asDeviceSource(const std::filesystem::path &path);
  /// Empty for a file that is excluded, or that is neither device code nor holds a kernel.
  std::optional<Source> examine(const std::filesystem::path &path, Exclusions exclusions);
  engine::Job::Role roleOf(const std::filesystem::path &path, const Entry &entry);

  std::vector<Diagnostic> errors;
  /// The links to folders that `filesIn` did not follow.
  std::vector<std::filesystem::path> links;

private:
  engine::Configurations configurations;
  std::set<std::filesystem::path> brokenConfigurations;
  std::map<const engine::CompileCommands *, std::map<std::string, std::string>> compiled;
};

} // namespace gpuproof::driver
