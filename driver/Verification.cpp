#include "driver/Verification.h"

#include "driver/Fixing.h"
#include "driver/ProgressLine.h"
#include "engine/RecordedJobs.h"
#include "report/baseline/Baseline.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::driver {
namespace {

using report::Report;

engine::Resources resourcesOf(const Inputs &inputs, const Options &options) {
  engine::Resources resources = inputs.resolved.resources;
  if (options.noCache || options.workersPrint() || options.statistics)
    resources.cacheFolder.reset();
  if (options.workersPrint())
    resources.workers = 1;
  return resources;
}

/// A hook or a shard is given only some files, so a chosen kernel may lie in another.
bool existsElsewhere(const std::string &name, const Inputs &inputs, const Options &options,
                     const engine::Resources &resources) {
  const auto isIn = [&](llvm::ArrayRef<Source> sources) {
    return llvm::any_of(engine::listKernels(inputs.jobsOf(sources, options), resources),
                        [&](const std::string &each) { return frontend::namesKernel(name, each); });
  };
  if (!options.allowEmpty)
    return isIn(inputs.otherShards);
  // A macro may make the name, which then shows in no text.
  return isIn(inputs.project->sourcesWith({}, {name})) || isIn(inputs.otherShards) ||
         isIn(inputs.project->deviceSources());
}

/// Verifying nothing, or less than was asked for, must not pass for success.
void reportMissingKernels(const Inputs &inputs, const Options &options,
                          const engine::Resources &resources, Report &report) {
  if (inputs.hasRecordedJobsElsewhere)
    return;
  for (const std::string &name : options.kernelNames)
    if (llvm::none_of(report.kernels,
                      [&](const report::KernelReport &each) {
                        return frontend::namesKernel(name, each.name);
                      }) &&
        !existsElsewhere(name, inputs, options, resources))
      report.errors.push_back({{}, "no kernel named '" + name + "' found"});
  if (report.kernels.empty() && options.kernelNames.empty() && !options.allowEmpty &&
      llvm::all_of(inputs.otherShards, [&](const Source &source) {
        return engine::listKernels(inputs.jobsOf(source, options), resources).empty();
      }))
    report.errors.push_back(
        {{options.inputs.size() == 1 ? options.inputs.front() : ""}, "no kernel found"});
}

report::BaselineScope scopeOf(llvm::ArrayRef<engine::Job> jobs, const Inputs &inputs,
                              const Options &options) {
  auto checks = llvm::map_range(ir::allChecks(), std::mem_fn(&ir::CheckInfo::check));
  report::BaselineScope scope{{checks.begin(), checks.end()}};
  if (options.kernelNames.empty() && inputs.otherShards.empty() && inputs.errors.empty())
    scope.folders = inputs.folders;
  for (const engine::Job &job : jobs) {
    if (job.role == engine::Job::Role::Host)
      continue;
    std::erase_if(scope.checks, [&](ir::Check check) {
      return !llvm::is_contained(job.settings.checks.enabled, check);
    });
    scope.targets.insert(job.settings.frontend.cudaArch);
    // What a header gives depends on who includes it, and only a whole run has them all.
    if (options.kernelNames.empty() &&
        (job.role != engine::Job::Role::Header || (!scope.folders.empty() && !inputs.isNamed(job))))
      scope.files.push_back(job.path);
  }
  return scope;
}

} // namespace

Report verifyInputs(const Inputs &inputs, const Options &options, llvm::raw_ostream &errors) {
  std::optional<report::Baseline> baseline;
  if (inputs.resolved.baseline && !options.baselineToWrite) {
    auto read = report::readBaseline(*inputs.resolved.baseline);
    if (const auto *error = std::get_if<Diagnostic>(&read))
      return {.errors = {*error}};
    baseline = std::get<report::Baseline>(std::move(read));
  }

  std::vector<engine::Job> jobs = inputs.jobs(options);
  const auto adjust = [&](engine::Job &job) {
    job.settings.verify.traceLog = options.dumpTrace ? &errors : nullptr;
    job.settings.verify.solverLog = options.dumpSmt ? &errors : nullptr;
    job.settings.verify.log = options.log ? &errors : nullptr;
    job.settings.verify.listsEveryFault =
        options.baselineToWrite || (baseline && baseline->listsEveryFault());
  };
  llvm::for_each(jobs, adjust);
  const engine::NeighbourSearch neighbours = [&](const engine::NeighbourQuery &query) {
    std::vector<engine::Neighbour> found = inputs.findNeighbours(query, options);
    for (engine::Neighbour &neighbour : found)
      adjust(neighbour.job);
    return found;
  };
  ProgressLine line(options.workersPrint() ? llvm::nulls() : errors);
  const engine::Observer observer{[&](const engine::Progress &now) { line.show(now); }};
  const engine::Resources resources = resourcesOf(inputs, options);
  Report report = checkAndFix(jobs, inputs, options, resources, observer, neighbours);
  report.unsavedFiles = inputs.unsavedFiles;
  report.unsavedFiles.merge(engine::recordedTextsOf(jobs));
  report.errors.insert(report.errors.begin(), inputs.errors.begin(), inputs.errors.end());
  llvm::append_range(report.warnings, inputs.warnings);
  // After an error, that error is the likely reason for a missing kernel.
  if (report.errors.empty())
    reportMissingKernels(inputs, options, resources, report);

  if (options.baselineToWrite)
    writeBaseline(*options.baselineToWrite, scopeOf(jobs, inputs, options), report);
  else if (baseline)
    applyBaseline(*baseline, scopeOf(jobs, inputs, options), report);
  return report;
}

} // namespace gpuproof::driver
