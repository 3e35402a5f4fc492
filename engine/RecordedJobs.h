// Compiles sources as a recorded run did: with its options, its headers and its device's macros.
#pragma once

#include "engine/Settings.h"

namespace gpuproof::engine {

struct RecordedJobs {
  std::vector<Job> jobs;
  /// For the launched kernels that no job covers.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
};

/// One job for each program of the run. Its source lies at a path below the recording's own.
RecordedJobs jobsOfRecording(const std::shared_ptr<const RecordedRun> &run,
                             const Settings &settings);

/// For a file of the user's that defines these kernels: `settings` once for each way in which the
/// run built one of them, and just once if it launched none.
std::vector<Settings> settingsAsRecorded(const std::shared_ptr<const RecordedRun> &run,
                                         llvm::ArrayRef<std::string> kernels,
                                         const Settings &settings);

/// What a report shows for the recorded files of the jobs, at the places that their `#line`s give.
std::map<std::string, std::string> recordedTextsOf(llvm::ArrayRef<Job> jobs);

} // namespace gpuproof::engine
