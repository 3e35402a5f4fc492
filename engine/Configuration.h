// Finds the gpuproof.toml that applies to a source file, and the settings that result.
#pragma once

#include "engine/CompileCommands.h"
#include "engine/Options.h"

#include <filesystem>
#include <map>
#include <set>

namespace gpuproof::engine {

struct ConfigurationFile;

/// Which configuration to read.
struct NearestConfiguration {};
struct NoConfiguration {};
using ConfigurationSource = std::variant<NearestConfiguration, NoConfiguration, std::string>;

/// Reads each gpuproof.toml, compile_commands.json and recorded run once.
class Configurations {
public:
  struct Entry {
    /// What the configuration and then the overrides choose.
    std::vector<Choice> choices;
    std::vector<frontend::KernelDirective> directives;
    bool isExcluded = false;

    /// The ways in which the build compiles the file. The choices override them.
    std::vector<CompilerFlags> commands = {};
    /// The run whose launches the choices name, if the file is one of OpenCL, and its kernels.
    std::shared_ptr<const RecordedRun> run = {};
    std::vector<std::string> kernels = {};

    /// One for each target of each command, the oldest first, and for each way in which the run
    /// built the file. There is always one.
    std::vector<Settings> settings() const;
    /// For a source of host code: one for each command, with no target or language.
    std::vector<Settings> hostSettings(llvm::StringRef path) const;
  };

  explicit Configurations(ConfigurationSource source = {}, std::vector<Choice> overrides = {})
      : source(std::move(source)), overrides(std::move(overrides)) {}

  /// For a file or folder, which need not exist. Or what is wrong with its configuration.
  std::variant<Entry, Diagnostic> lookUp(const std::filesystem::path &path);

  /// As `lookUp`, with what a .cu file in its place would get too. Empty if that is an error.
  std::optional<Entry> lookUpAsCuda(const std::filesystem::path &path);

  /// Whether a file that `source` reads is excluded, under this name or the one that links lead to.
  /// It is if a search would not enter a folder above it, unless `source` lies in that folder too.
  bool excludes(const std::filesystem::path &file, const std::filesystem::path &source);

  /// Null if `entry` names none.
  std::variant<const CompileCommands *, Diagnostic> commandsOf(const Entry &entry);

  /// The files that have been read or looked for.
  const std::set<std::string> &consultedFiles() const { return consulted; }

private:
  using Reading = std::variant<std::shared_ptr<const ConfigurationFile>, Diagnostic>;

  /// The sections for `twin`, which lies beside the file, count too.
  std::variant<Entry, Diagnostic>
  lookUpChoices(const std::filesystem::path &path,
                const std::optional<std::filesystem::path> &twin = {});
  std::variant<Entry, Diagnostic> withCommands(std::variant<Entry, Diagnostic> found,
                                               const std::filesystem::path &path);
  std::variant<Entry, Diagnostic> withRecording(std::variant<Entry, Diagnostic> found,
                                                const std::filesystem::path &path);
  std::optional<std::string> fileFor(const std::filesystem::path &path);

  ConfigurationSource source;
  std::vector<Choice> overrides;
  std::set<std::string> consulted;
  std::map<std::string, Reading> readings;
  std::map<std::string, std::variant<CompileCommands, Diagnostic>> databases;
  std::map<std::string, std::variant<std::shared_ptr<const RecordedRun>, Diagnostic>> runs;
};

} // namespace gpuproof::engine
