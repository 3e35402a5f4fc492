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
      : jobs(jobs), all(jobs.vec()), inputs(inputs), resources(resources), neighbours(neighbours),
        configurations(options.configuration, options.choices) {
    scope.neighbours = neighbours;
    scope.mayEdit = [this](const engine::Job &job, const std::string &file) {
      const std::optional<engine::RecordedBuild> &recorded = job.settings.recorded;
      if ((isNeighbour(job) && file == job.path) ||
          (recorded && (recorded->isOfOwnSource || recorded->files.contains(file))))
        return false;
      return wasAskedFor(file) || !configurations.excludes(file, job.path);
    };
  }
  Fixer(const Fixer &) = delete;
  Fixer &operator=(const Fixer &) = delete;

  void check(engine::Observer observer) {
    observer.onTranslation = [this, next = observer.onTranslation,
                              start = engine::FileStamps::Time::clock::now()](
                                 const engine::Job &job, const frontend::Translation &translation) {
      scope.includedFiles[job.path].insert(translation.includedFiles.begin(),
                                           translation.includedFiles.end());
      if (job.role == engine::Job::Role::Host)
        scope.translations->remember(job, translation, start);
      if (next)
        next(job, translation);
    };
    reports = engine::checkEach(jobs, resources, observer, neighbours);
  }

  void propose() {
    addNeighbours();
    proposeAll();
  }

  void proposeBriefly() {
    addNeighbours();
    for (engine::Job &job : all)
      job.settings.verify.timeout = std::min(job.settings.verify.timeout, BriefTimeout);
    scope.timeLimit = BriefSearch;
    proposeAll();
  }

  void apply(const engine::Observer &observer) {
    addNeighbours();
    for (auto [report, job] : llvm::zip_first(reports, all)) {
      if (llvm::none_of(report.kernels, fix::mayHaveFix))
        continue;
      const std::vector<const engine::Job *> includers = includersOf(job);
      for (const engine::Job *includer : includers) {
        Report theirs = engine::check(*includer, resources, {}, neighbours);
        std::erase_if(theirs.kernels, [&](const report::KernelReport &result) {
          return canonicalPath(result.position.file) != canonicalPath(job.path);
        });
        apply(*includer, theirs);
      }
      if (!includers.empty())
        continue;
      // An earlier fix may have moved this job's faults, or cured them.
      if (!applied.empty())
        report = engine::check(job, resources, {}, neighbours);
      apply(job, report);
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
      return source.configuration.isExcluded && canonicalPath(source.path) == canonicalPath(file);
    });
  }

  bool isNeighbour(const engine::Job &job) const { return &job >= all.data() + jobs.size(); }

  /// A fix in a header must also hold in the sources that include it and that the run was not
  /// given.
  void addNeighbours() {
    engine::NeighbourQuery query;
    for (const engine::Job &job : jobs)
      query.compiled.insert(canonicalPath(job.path));
    for (auto [job, report] : llvm::zip_equal(jobs, reports))
      for (const report::KernelReport &result :
           llvm::make_filter_range(report.kernels, fix::mayHaveFix))
        if (job.role == engine::Job::Role::Header || result.position.file != job.path)
          query.files.insert(canonicalPath(result.position.file));
    for (size_t known = 0; !query.files.empty() && std::exchange(known, all.size()) < all.size();)
      for (engine::Neighbour &neighbour : neighbours(query)) {
        query.compiled.insert(canonicalPath(neighbour.job.path));
        all.push_back(std::move(neighbour.job));
      }
    scope.jobs = all;
  }

  /// The neighbours in which the kernels of a header were verified.
  std::vector<const engine::Job *> includersOf(const engine::Job &job) const {
    if (job.role != engine::Job::Role::Header || all.size() == jobs.size())
      return {};
    const std::string header = canonicalPath(job.path);
    std::vector<const engine::Job *> includers;
    for (const engine::Job &other : llvm::drop_begin(all, jobs.size()))
      if (const auto files = scope.includedFiles.find(other.path);
          files != scope.includedFiles.end() &&
          llvm::is_contained(llvm::map_range(files->second, canonicalPath), header))
        includers.push_back(&other);
    return includers;
  }

  void proposeAll() {
    for (auto [report, job] : llvm::zip_first(reports, all)) {
      if (llvm::none_of(report.kernels, fix::mayHaveFix))
        continue;
      const std::vector<const engine::Job *> includers = includersOf(job);
      for (const engine::Job *each :
           includers.empty() ? std::vector{&std::as_const(job)} : includers)
        propose(*each, report);
    }
  }

  void propose(const engine::Job &job, Report &report) const {
    // A fix is verified for all the launches of its kernel, which are listed in a row.
    const report::KernelReport *searched = nullptr;
    for (report::KernelReport &result : report.kernels)
      if (result.verdict != result::Verdict::Proved &&
          (searched == nullptr || searched->name != result.name ||
           searched->position != result.position || searched->verdict != result.verdict)) {
        if (result.fixes.empty())
          fix::propose(job, result, resources, scope);
        searched = &result;
      }
  }

  void apply(const engine::Job &job, Report &report) {
    propose(job, report);
    auto outcome = fix::applyToFiles(job, report, resources, scope);
    if (auto *error = std::get_if<Diagnostic>(&outcome))
      addError(std::move(*error));
    else
      llvm::append_range(applied, std::get<std::vector<report::Fix>>(outcome));
  }

  void addError(Diagnostic error) {
    if (llvm::none_of(errors, [&](const Diagnostic &each) {
          return each.position == error.position && each.message == error.message;
        }))
      errors.push_back(std::move(error));
  }

  llvm::ArrayRef<engine::Job> jobs;
  /// The jobs, and then their neighbours.
  std::vector<engine::Job> all;
  const Inputs &inputs;
  const engine::Resources &resources;
  const engine::NeighbourSearch &neighbours;
  engine::Configurations configurations;
  fix::Scope scope;
  /// One for each job.
  std::vector<Report> reports;
  std::vector<report::Fix> applied;
  std::vector<Diagnostic> errors;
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
