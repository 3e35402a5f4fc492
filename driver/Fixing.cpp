// Verifies the jobs, and proposes or applies the fixes for what was found.
#include "driver/Fixing.h"

#include "fix/Fix.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::driver {
namespace {

using report::Report;

/// Fixes that nobody asked for must not hold up the report.
constexpr std::chrono::duration<double> BriefTimeout{3};
constexpr std::chrono::duration<double> BriefSearch{6};

class Fixer {
public:
  Fixer(llvm::ArrayRef<engine::Job> jobs, const Inputs &inputs, const Options &options,
        const engine::Resources &resources, const engine::NeighbourSearch &neighbours)
      : jobs(jobs), inputs(inputs), resources(resources), neighbours(neighbours),
        configurations(options.configuration, options.choices) {
    scope.jobs = jobs;
    scope.mayEdit = [this](const engine::Job &job, const std::string &file) {
      return wasAskedFor(file) || !configurations.excludes(file, job.path);
    };
  }
  Fixer(const Fixer &) = delete;
  Fixer &operator=(const Fixer &) = delete;

  void check(engine::Observer observer) {
    observer.onTranslation = [this, next = observer.onTranslation](
                                 const engine::Job &job, const frontend::Translation &translation) {
      scope.includedFiles[job.path].insert(translation.includedFiles.begin(),
                                           translation.includedFiles.end());
      if (next)
        next(job, translation);
    };
    reports = engine::checkEach(jobs, resources, observer, neighbours);
  }

  void propose() {
    for (auto [job, report] : llvm::zip_equal(scope.jobs, reports))
      propose(job, report);
  }

  void proposeBriefly() {
    std::vector<engine::Job> hurried = jobs.vec();
    for (engine::Job &job : hurried)
      job.settings.verify.timeout = std::min(job.settings.verify.timeout, BriefTimeout);
    scope.jobs = hurried;
    scope.timeLimit = BriefSearch;
    propose();
    scope.jobs = jobs;
  }

  void apply(const engine::Observer &observer) {
    for (auto [job, report] : llvm::zip_equal(jobs, reports)) {
      if (llvm::none_of(report.kernels, fix::mayHaveFix))
        continue;
      // An earlier fix may have moved this job's races, or cured them.
      if (!applied.empty())
        report = engine::check(job, resources);
      propose(job, report);
      // Text that came from elsewhere, as from standard input, has no file to be written to.
      if (!job.settings.frontend.unsavedFiles.empty())
        continue;
      auto outcome = fix::applyToFiles(job, report, resources, scope);
      if (auto *error = std::get_if<frontend::Diagnostic>(&outcome))
        addError(std::move(*error));
      else
        llvm::append_range(applied, std::get<std::vector<verify::Fix>>(outcome));
    }
    if (!applied.empty())
      check(observer);
  }

  Report finish() {
    Report whole = engine::join(std::move(reports));
    llvm::append_range(whole.errors, errors);
    whole.applied = std::move(applied);
    return whole;
  }

private:
  /// Whether the command line names the file, or a folder that holds it, though it is excluded.
  bool wasAskedFor(const std::string &file) const {
    return llvm::any_of(inputs.sources, [&](const Source &source) {
      return source.configuration.isExcluded &&
             frontend::canonicalPath(source.path) == frontend::canonicalPath(file);
    });
  }

  void propose(const engine::Job &job, Report &report) const {
    // A fix is verified for all the launches of its kernel, which are listed in a row.
    const verify::Result *searched = nullptr;
    for (verify::Result &result : report.kernels)
      if (result.verdict != verify::Verdict::Proved &&
          (searched == nullptr || searched->name != result.name ||
           searched->position != result.position || searched->verdict != result.verdict)) {
        fix::propose(job, result, resources, scope);
        searched = &result;
      }
  }

  void addError(frontend::Diagnostic error) {
    if (llvm::none_of(errors, [&](const frontend::Diagnostic &each) {
          return each.position == error.position && each.message == error.message;
        }))
      errors.push_back(std::move(error));
  }

  llvm::ArrayRef<engine::Job> jobs;
  const Inputs &inputs;
  const engine::Resources &resources;
  const engine::NeighbourSearch &neighbours;
  engine::Configurations configurations;
  fix::Scope scope;
  /// One for each job.
  std::vector<Report> reports;
  std::vector<verify::Fix> applied;
  std::vector<frontend::Diagnostic> errors;
};

} // namespace

Report checkAndFix(llvm::ArrayRef<engine::Job> jobs, const Inputs &inputs, const Options &options,
                   const engine::Resources &resources, const engine::Observer &observer,
                   const engine::NeighbourSearch &neighbours) {
  Fixer fixer(jobs, inputs, options, resources, neighbours);
  fixer.check(observer);
  if (options.fix)
    fixer.apply(observer);
  else if (options.showFixes.value_or(false))
    fixer.propose();
  else if (!options.showFixes && options.format != Format::Json)
    fixer.proposeBriefly();
  return fixer.finish();
}

} // namespace gpuproof::driver
