// Turns the files and folders of the command line into jobs.
#pragma once

#include "driver/Options.h"
#include "project/Project.h"

namespace gpuproof::driver {

using project::Source;

struct Inputs {
  /// Each once, in the order of the command line and then of their names. Of this shard only,
  /// but for host code, which each shard has.
  std::vector<Source> sources;
  std::vector<Source> otherShards;
  bool hasRecordedJobsElsewhere = false;
  /// The programs of the recorded runs that the command line names, for this shard.
  std::vector<engine::Job> recordedJobs;
  /// Those that the command line names.
  std::vector<std::string> folders;
  /// The text of standard input, under the name that it goes by.
  std::map<std::string, std::string> unsavedFiles;
  std::shared_ptr<project::Project> project;
  /// For the run as a whole, from the configuration of the deepest folder that holds all inputs.
  engine::ResolvedOptions resolved;
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;

  std::vector<engine::Job> jobs(const Options &options) const;
  std::vector<engine::Job> jobsOf(llvm::ArrayRef<Source> chosen, const Options &options) const;
  /// Whether the command line names its file, which a search has found otherwise.
  bool isNamed(const engine::Job &job) const;
  /// Of the includers, those of other shards if there are any, and else those outside the inputs.
  std::vector<engine::Neighbour> findNeighbours(const engine::NeighbourQuery &query,
                                                const Options &options) const;
};

Inputs findInputs(const Options &options);

} // namespace gpuproof::driver
