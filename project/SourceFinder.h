// Finds the files that hold kernels or host code, and the configuration of each.
#pragma once

#include "engine/Configuration.h"
#include "frontend/Language.h"

#include <set>

namespace gpuproof::project {

struct Source {
  std::string path;
  engine::Configurations::Entry configuration;
  /// Whether the command line names it, and no search found it.
  bool isNamed = false;
  engine::Job::Role role = engine::Job::Role::PossiblePart;

  /// One for each way in which it is compiled.
  std::vector<engine::Job> jobs() const;
};

std::filesystem::path absolutePath(const std::filesystem::path &path);

/// By their spellings.
bool liesIn(const std::filesystem::path &path, const std::filesystem::path &folder);
/// By its name.
bool isHeader(llvm::StringRef path);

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

  /// The files that they compile, as CUDA or as host code.
  std::vector<std::filesystem::path> builtFiles(const Entry &entry);

  /// Empty unless the file is a source in one of our languages or of host code, and is not
  /// excluded.
  std::optional<Source> asSource(const std::filesystem::path &path, Exclusions exclusions);
  /// Gives a source of host code what it borrows from the CUDA files around it.
  Source completeHost(Source source);
  /// Whether the file is C or C++ with no kernel and no launch by `<<<`.
  static bool isOnlyForHost(const std::filesystem::path &path, const Entry &entry);
  /// Empty for a file that is excluded, or that is neither device code nor holds a kernel.
  std::optional<Source> examine(const std::filesystem::path &path, Exclusions exclusions);
  engine::Job::Role roleOf(const std::filesystem::path &path, const Entry &entry);

  std::vector<Diagnostic> errors;
  /// The links to folders that `filesIn` did not follow.
  std::vector<std::filesystem::path> links;
  /// The folders that it searched.
  std::vector<std::filesystem::path> folders;
  engine::Configurations configurations;

private:
  std::set<std::filesystem::path> brokenConfigurations;
  std::map<const engine::CompileCommands *, std::map<std::string, std::string>> compiled;
};

} // namespace gpuproof::project
