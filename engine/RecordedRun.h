// A recorded OpenCL run, as the source of programs to verify and of their launches.
#pragma once

#include "frontend/Frontend.h"
#include "recording/Recording.h"

namespace gpuproof::engine {

struct RecordedRun {
  std::string path;
  recording::Recording recording;

  static std::variant<std::shared_ptr<const RecordedRun>, Diagnostic> read(const std::string &path);
};

/// By its name.
bool isRecording(llvm::StringRef path);

/// Those that the text defines, with no preprocessing.
std::vector<std::string> kernelNamesIn(const std::string &text);

/// What a job takes from a recorded run.
struct RecordedBuild {
  std::shared_ptr<const RecordedRun> run;
  /// Those whose launches count. A kernel that only other programs launch is left to another job.
  std::vector<const recording::Program *> programs = {};
  /// Whether the job's source is the recorded one, and no file of the user's.
  bool isOfOwnSource = false;
  /// The kernels that the text of a user's file showed when its jobs were made.
  std::vector<std::string> scanned = {};
  /// The texts that the compiler finds beside those on disk, by their paths.
  std::map<std::string, std::string> files = {};
};

/// Gives the OpenCL kernels their recorded launches.
void applyLaunches(const RecordedBuild &build, const frontend::Options &options,
                   frontend::Translation &translation);

} // namespace gpuproof::engine
