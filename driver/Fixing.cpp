// Verifies the jobs, and proposes or applies the fixes for what was found.
#include "driver/Fixing.h"

#include "fix/Fix.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::driver {
namespace {

using report::Report;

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

} // namespace

Report checkAndFix(llvm::ArrayRef<engine::Job> jobs, const Inputs & /*inputs*/,
                   const Options &options, const engine::Resources &resources,
                   const engine::Observer &observer) {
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

} // namespace gpuproof::driver
