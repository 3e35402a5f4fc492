#include "engine/RecordedRun.h"

#include "frontend/SourceScan.h"
#include "host/RecordedLaunches.h"
#include "recording/RecordingFile.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::engine {
namespace {

bool isRecordOf(const recording::Kernel &record, const ir::Kernel &kernel) {
  return kernel.target.language == ir::Language::OpenCL &&
         (record.name == kernel.name || record.name == kernel.symbol);
}

std::vector<host::KernelOnDevice> recordsOf(const ir::Kernel &kernel, const RecordedRun &run,
                                            llvm::ArrayRef<const recording::Program *> programs) {
  std::vector<host::KernelOnDevice> records;
  for (const recording::Program *program : programs)
    for (const recording::Kernel &record : program->kernels)
      if (isRecordOf(record, kernel))
        records.push_back({record, run.recording.devices[program->device]});
  return records;
}

/// Empty if the kernel is to get no verdict from this job.
std::optional<query::KnownLaunches> launchesOf(const ir::Kernel &kernel, const RecordedBuild &build,
                                               const frontend::Options &options,
                                               frontend::Translation &translation) {
  const RecordedRun &run = *build.run;
  const auto all = llvm::to_vector(llvm::make_pointer_range(run.recording.programs));
  std::vector<host::KernelOnDevice> records = recordsOf(kernel, run, build.programs);
  if (records.empty()) {
    records = recordsOf(kernel, run, all);
    if (build.isOfOwnSource || (!records.empty() && llvm::is_contained(build.scanned, kernel.name)))
      return std::nullopt;
  }
  if (records.empty() || options.ignoresHostCode)
    return query::KnownLaunches();

  host::RecordedLaunches found = host::specifyRecorded(kernel, records, run.path, options.launch);
  const Position &at = kernel.locations[kernel.location].position;
  if (found.hasMisfit)
    translation.warnings.push_back({at,
                                    "kernel '" + kernel.name +
                                        "' is verified for any launch, as '" + run.path +
                                        "' launches it with other parameters",
                                    {{{}, "record the run again"}}});
  if (found.hasPartialGroup)
    translation.errors.push_back(
        {at, "a launch of '" + kernel.name + "' in '" + run.path +
                 "' has a smaller last work-group, which is not modelled"});
  if (found.specs.empty() && !found.hasMisfit)
    return std::nullopt;
  return query::KnownLaunches{std::move(found.specs), found.hasMisfit};
}

} // namespace

std::variant<std::shared_ptr<const RecordedRun>, Diagnostic>
RecordedRun::read(const std::string &path) {
  llvm::Expected<recording::Recording> recording = recording::readRecording(path);
  if (!recording)
    return Diagnostic{{path}, toString(recording.takeError())};
  return std::make_shared<const RecordedRun>(path, std::move(*recording));
}

bool isRecording(llvm::StringRef path) { return path.ends_with_insensitive(".launches"); }

std::vector<std::string> kernelNamesIn(const std::string &text) {
  std::vector<std::string> names;
  for (frontend::SourceScan::Name &kernel : frontend::scanSource(text).kernels)
    names.push_back(std::move(kernel.text));
  return names;
}

void applyLaunches(const RecordedBuild &build, const frontend::Options &options,
                   frontend::Translation &translation) {
  if (build.isOfOwnSource && translation.errors.empty())
    for (const std::string &name : options.kernelNames)
      if (llvm::none_of(translation.kernels, [&](const ir::Kernel &kernel) {
            return name == kernel.symbol || frontend::namesKernel(name, kernel.name);
          }))
        translation.errors.push_back(
            {{build.run->path},
             "kernel '" + name + "' was launched, but its source does not define it"});

  auto known = std::exchange(translation.launches, {});
  auto kernels = std::exchange(translation.kernels, {});
  for (auto [kernel, own] : llvm::zip_equal(kernels, known))
    if (auto launches = kernel.target.language == ir::Language::OpenCL
                            ? launchesOf(kernel, build, options, translation)
                            : std::optional(std::move(own))) {
      translation.kernels.push_back(std::move(kernel));
      translation.launches.push_back(std::move(*launches));
    }
}

} // namespace gpuproof::engine
