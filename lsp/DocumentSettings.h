// What gpuproof.toml, the compile commands and the baseline say about one document.
#pragma once

#include "engine/Configuration.h"
#include "engine/FileStamps.h"
#include "report/baseline/Baseline.h"

namespace gpuproof::lsp {

struct DocumentSettings {
  /// Unless the nearest gpuproof.toml names compile commands, the nearest are used.
  explicit DocumentSettings(const std::string &path);

  /// The jobs of the other files that the compile commands list. Safe to call on any thread.
  std::vector<engine::Job> otherJobs() const;

  std::string path;
  /// Whether the file is in a kernel language, by its name or by its settings.
  bool holdsKernels = false;
  /// One for each compile command and target. None if it is excluded or its settings are wrong.
  std::vector<engine::Job> jobs;
  engine::Resources resources;
  /// Whether gpuproof.toml limits the workers.
  bool limitsWorkers = false;
  report::FailOn failOn = report::FailOn::Unproved;
  std::optional<report::Baseline> baseline;
  std::optional<gpuproof::Diagnostic> error;
  /// Of all the files that this was read from, or would have been.
  engine::FileStamps stamps;
  /// The compile commands that were found with no key, if any.
  std::vector<engine::Choice> overrides;
  std::optional<std::string> compileCommands;

private:
  void read(engine::Configurations &configurations);
};

} // namespace gpuproof::lsp
