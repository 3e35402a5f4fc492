// Verifies the inputs, and then sees to fixes and to the baseline.
#include "driver/Verification.h"

#include "driver/ProgressLine.h"
#include "fix/Fix.h"
#include "report/Baseline.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::driver {
namespace {

using report::Report;

engine::Resources resourcesOf(const Inputs &inputs, const Options &options) {
  engine::Resources resources = inputs.preferences.resources;
  if (options.noCache || options.dumpSmt || options.statistics)
    resources.cacheFolder.reset();
  if (options.dumpSmt)
    resources.workers = 1;
  return resources;
}

/// Fixes that nobody asked for must not hold up the report.
engine::Job hurried(engine::Job job) {
  auto &timeout = job.settings.verify.timeout;
  timeout = std::min(timeout, std::chrono::duration<double>(3));
  return job;
}

void proposeFixes(const engine::Job &job, Report &report, const engine::Resources &resources) {
  // A fix is verified for all the launches of its kernel, which are listed in a row.
  const verify::Result *searched = nullptr;
  for (verify::Result &result : report.kernels)
    if (result.verdict != verify::Verdict::Proved &&
        (searched == nullptr || searched->name != result.name ||
         searched->position != result.position || searched->verdict != result.verdict)) {
      fix::propose(job, result, resources);
      searched = &result;
    }
}

/// Returns what was changed, and leaves in `report` what the file gives now.
std::vector<verify::Fix> applyFixes(const engine::Job &job, Report &report,
                                    const engine::Resources &resources) {
  proposeFixes(job, report, resources);
  if (llvm::all_of(report.kernels, [](const verify::Result &each) { return each.fixes.empty(); }))
    return {};
  auto outcome = fix::applyToFiles(job, report, resources);
  if (const auto *error = std::get_if<frontend::Diagnostic>(&outcome)) {
    report.errors.push_back(*error);
    return {};
  }
  report = std::move(std::get<fix::Applied>(outcome).report);
  return std::get<fix::Applied>(outcome).fixes;
}

Report checkAndFix(llvm::ArrayRef<engine::Job> jobs, const engine::Resources &resources,
                   const Options &options, ProgressLine &line) {
  const engine::Observer observer{[&](const engine::Progress &now) { line.show(now); }};
  std::vector<Report> reports = engine::checkEach(jobs, resources, observer);
  std::vector<verify::Fix> applied;
  // A fix in a header changes what all the files that include it give.
  bool hasChangedHeader = false;
  for (auto [job, report] : llvm::zip_equal(jobs, reports)) {
    if (options.fix) {
      if (hasChangedHeader)
        report = engine::check(job, resources);
      for (verify::Fix &each : applyFixes(job, report, resources)) {
        for (const verify::Edit &edit : each.edits)
          hasChangedHeader |= edit.position.file != job.path;
        applied.push_back(std::move(each));
      }
    } else if (options.showFixes.value_or(options.format != Format::Json)) {
      proposeFixes(options.showFixes ? job : hurried(job), report, resources);
    }
  }
  Report whole = hasChangedHeader ? engine::check(jobs, resources, observer)
                                  : engine::join(std::move(reports));
  whole.applied = std::move(applied);
  return whole;
}

/// Verifying nothing, or less than was asked for, must not pass for success.
void reportMissingKernels(const Options &options, Report &report) {
  for (const std::string &name : options.kernelNames)
    if (llvm::none_of(report.kernels, [&](const verify::Result &each) {
          return frontend::namesKernel(name, each.name);
        }))
      report.errors.push_back({{}, "no kernel named '" + name + "' found"});
  if (report.kernels.empty() && options.kernelNames.empty())
    report.errors.push_back(
        {{options.inputs.size() == 1 ? options.inputs.front() : ""}, "no kernel found"});
}

report::BaselineScope scopeOf(llvm::ArrayRef<engine::Job> jobs, const Inputs &inputs,
                              const Options &options) {
  report::BaselineScope scope{verify::Options().checks};
  for (const engine::Job &job : jobs) {
    std::erase_if(scope.checks, [&](ir::Check check) {
      return !llvm::is_contained(job.settings.verify.checks, check);
    });
    if (options.kernelNames.empty())
      scope.files.push_back(job.path);
  }
  if (options.kernelNames.empty() && !inputs.isPartial && inputs.errors.empty())
    scope.folders = inputs.folders;
  return scope;
}

} // namespace

Report verifyInputs(const Inputs &inputs, const Options &options, llvm::raw_ostream &errors) {
  std::optional<report::Baseline> baseline;
  if (inputs.preferences.baseline && !options.baselineToWrite) {
    auto read = report::readBaseline(*inputs.preferences.baseline);
    if (const auto *error = std::get_if<frontend::Diagnostic>(&read))
      return {.errors = {*error}};
    baseline = std::get<report::Baseline>(std::move(read));
  }

  std::vector<engine::Job> jobs = inputs.jobs(options);
  for (engine::Job &job : jobs)
    job.settings.verify.solverLog = options.dumpSmt ? &errors : nullptr;
  ProgressLine line(options.dumpSmt ? llvm::nulls() : errors);
  Report report = checkAndFix(jobs, resourcesOf(inputs, options), options, line);
  report.errors.insert(report.errors.begin(), inputs.errors.begin(), inputs.errors.end());
  // After an error, that error is the likely reason for a missing kernel.
  if (report.errors.empty() && !options.allowEmpty && !inputs.isPartial)
    reportMissingKernels(options, report);

  if (options.baselineToWrite)
    writeBaseline(*options.baselineToWrite, scopeOf(jobs, inputs, options), report);
  else if (baseline)
    applyBaseline(*baseline, scopeOf(jobs, inputs, options), report);
  return report;
}

} // namespace gpuproof::driver
