// Turns the files and folders of the command line into jobs.
#pragma once

#include "driver/Options.h"

namespace gpuproof::driver {

struct Inputs {
  struct Source {
    std::string path;
    engine::Configurations::Entry configuration;
    /// Whether the command line names it, and no search found it.
    bool isNamed = false;
    /// Whether the command line or the compile commands list it, even if a search found it first.
    bool standsAlone = false;
  };
  /// Each once, in the order of the command line and then of their names. Of this shard only.
  std::vector<Source> sources;
  /// Those that the command line names.
  std::vector<std::string> folders;
  /// Whether other shards have some.
  bool isPartial = false;
  /// For the run as a whole, from the configuration of the deepest folder that holds all inputs.
  engine::Preferences preferences;
  std::vector<frontend::Diagnostic> errors;

  std::vector<engine::Job> jobs(const Options &options) const;
};

Inputs findInputs(const Options &options);

} // namespace gpuproof::driver
