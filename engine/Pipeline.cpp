#include "engine/Pipeline.h"

#include "engine/Compiler.h"
#include "engine/Deduplicate.h"
#include "engine/KernelIndex.h"
#include "engine/Verifier.h"
#include "frontend/Language.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::engine {
namespace {

using Role = Job::Role;
/// An `Answer`, as the report is to have it.
using Reply = std::variant<report::KernelReport, result::InputError>;

const Position &positionOf(const ir::Kernel &kernel) {
  return kernel.locations[kernel.location].position;
}

bool isProvisional(const query::QuerySet &set) {
  return engine::isProvisional(set.kernel(), set.launches());
}

/// Makes the first error one warning, and drops the others.
void demoteErrors(frontend::Translation &translation, const std::string &prefix) {
  translation.warnings.emplace_back(std::exchange(translation.errors, {}).front())
      .message.insert(0, prefix);
}

/// Leaves the errors only where they may cost a kernel that the user expects a verdict on.
void triageErrors(const Job &job, frontend::Translation &translation) {
  if (job.ifNoKernel == Job::IfNoKernel::Errors ||
      (translation.errors.empty() && translation.mentionsKernel))
    return;
  if (translation.mentionsKernel) {
    if (job.role == Role::Header &&
        !frontend::languageOf(job.path, job.settings.frontend.compilerArguments))
      demoteErrors(translation, "the kernels of this file are left out: ");
    return;
  }
  if (job.ifNoKernel == Job::IfNoKernel::Nothing || job.role == Role::Header) {
    translation.errors = translation.warnings = {};
  } else if (!translation.errors.empty()) {
    translation.warnings.clear();
    demoteErrors(translation, "no kernel was seen in '" + job.path + "': ");
  }
}

class Run {
public:
  Run(llvm::ArrayRef<Job> jobs, const Resources &resources, const Observer &observer,
      const NeighbourSearch &neighbours)
      : resources(resources), observer(observer), neighbours(neighbours),
        workers(resources.workers), verifier(workers, resources) {
    for (const Job &job : jobs)
      ownerOfFile.try_emplace(index.canonical(job.path), &units.emplace_back(job));
    jobCount = units.size();
  }

  std::vector<report::Report> finish() {
    compileIf([](const Unit &unit) { return unit.job.role != Role::Header; });
    compileIf([&](const Unit &unit) { return !index.isIncluded(unit.job); });
    while (addNeighbours())
      compileIf([](const Unit &unit) { return unit.origin != Origin::Job; });
    for (Unit &unit : units)
      if (!isCovered(unit))
        verifyIf(unit, [&](const query::QuerySet &set) {
          return !isProvisional(set) || !index.supersedes(unit.job, set.kernel());
        });
    workers.run(observer.stop);
    verifier.pruneCache();
    return collect();
  }

private:
  enum class Origin : uint8_t { Job, OtherShard, Project };

  /// The work on one kernel.
  struct Slot {
    /// Until all its queries are answered.
    std::optional<query::QuerySet> set;
    /// One for each query, once they are handed to the verifier. That of a retracted one stays
    /// empty.
    std::vector<std::optional<Reply>> answers = {};
    size_t unanswered = 0;

    bool isWaiting() const { return answers.empty(); }
  };

  struct Unit {
    explicit Unit(Job job, Origin origin = Origin::Job) : job(std::move(job)), origin(origin) {}

    Job job;
    Origin origin;
    /// Its kernels have moved to `slots`. Empty until it is compiled.
    std::optional<frontend::Translation> translation;
    std::vector<Slot> slots;
  };

  void compileIf(llvm::function_ref<bool(const Unit &)> isWanted) {
    for (Unit &unit : units)
      if (!unit.translation && isWanted(unit)) {
        ++progress.files;
        addCompilation(workers, unit.job, resources, [this, &unit](frontend::Translation result) {
          take(unit, std::move(result));
        });
      }
    notify();
    workers.run(observer.stop);
  }

  void take(Unit &unit, frontend::Translation translation) {
    if (observer.onTranslation)
      observer.onTranslation(unit.job, translation);
    index.add(unit.job, translation);
    triageErrors(unit.job, translation);
    for (query::QuerySet &set : takeQueries(translation, unit.job.settings))
      if (isReported(unit, set.kernel()))
        unit.slots.push_back({std::move(set)});
    unit.translation = std::move(translation);
    ++progress.filesCompiled;
    notify();
    if (unit.job.role != Role::Header)
      verifyIf(unit, [](const query::QuerySet &set) { return !isProvisional(set); });
  }

  bool isReported(const Unit &unit, const ir::Kernel &kernel) {
    return unit.origin == Origin::Job ||
           (unit.origin == Origin::Project &&
            ownerOfFile.contains(index.canonical(positionOf(kernel).file)));
  }

  /// Whether all that there is to say of it is said where it is included.
  bool isCovered(const Unit &unit) {
    return unit.job.role == Role::Header && index.isIncluded(unit.job);
  }

  /// Returns whether there were any.
  bool addNeighbours() {
    if (!neighbours || observer.stop.stop_requested())
      return false;
    NeighbourQuery query;
    for (const Unit &unit : units) {
      query.compiled.insert(index.canonical(unit.job.path));
      if (unit.origin != Origin::Job || !unit.translation || isCovered(unit))
        continue;
      if (unit.job.role == Role::Header
              ? unit.translation->mentionsKernel
              : unit.job.role == Role::PossiblePart && !unit.translation->errors.empty() &&
                    !index.isIncluded(unit.job))
        query.files.insert(index.canonical(unit.job.path));
      for (const Slot &slot : unit.slots)
        if (slot.isWaiting() && isProvisional(*slot.set) &&
            !index.supersedes(unit.job, slot.set->kernel()))
          index.addToQuery(unit.job, slot.set->kernel(), query);
    }
    const size_t before = units.size();
    if (!query.files.empty() || !query.kernels.empty())
      for (Neighbour &neighbour : neighbours(query))
        units.emplace_back(std::move(neighbour.job),
                           neighbour.isInOtherShard ? Origin::OtherShard : Origin::Project);
    return units.size() > before;
  }

  void verifyIf(Unit &unit, llvm::function_ref<bool(const query::QuerySet &)> isWanted) {
    for (Slot &slot : unit.slots) {
      if (!slot.isWaiting() || !isWanted(*slot.set))
        continue;
      std::vector<query::Query> queries = slot.set->queries();
      slot.answers.resize(queries.size());
      slot.unanswered = queries.size();
      progress.kernels += queries.size();
      for (auto [query, answer] : llvm::zip_equal(queries, slot.answers))
        verify(unit, slot, std::move(query), answer);
    }
  }

  void verify(Unit &unit, Slot &slot, query::Query query, std::optional<Reply> &place) {
    const std::vector<Position> sites = query.launch.sites;
    const auto finish = [this, sites, &unit, &slot, &place](Answer answer, Verifier::Source source,
                                                            const std::string &digest) {
      const auto *error = std::get_if<result::InputError>(&answer);
      if (error != nullptr && error->cause != result::InputError::Cause::Crash && !sites.empty()) {
        auto [warning, replacement] = slot.set->retract(sites.front());
        if (error->cause == result::InputError::Cause::NothingRuns)
          warning = {sites.front(), report::describe(*error)};
        if (warning)
          unit.translation->warnings.push_back(std::move(*warning));
        if (replacement)
          return verify(unit, slot, std::move(*replacement), place);
        --progress.kernels;
      } else {
        place = error != nullptr
                    ? Reply(*error)
                    : accept(unit, slot.set->kernel(),
                             {std::get<result::Result>(std::move(answer)), {}, digest});
        progress.kernelsRecalled += source == Verifier::Source::Cache ? 1 : 0;
        ++progress.kernelsVerified;
      }
      if (--slot.unanswered == 0)
        slot.set.reset();
      notify();
    };
    verifier.verify(std::move(query), unit.job.settings.verify, finish);
  }

  report::KernelReport accept(const Unit &unit, const ir::Kernel &kernel,
                              report::KernelReport result) const {
    if (kernel.target.language == ir::Language::Cuda)
      result.targets = {unit.job.settings.frontend.cudaArch};
    if (observer.onResult)
      observer.onResult(result);
    return result;
  }

  void addDiagnostics(Unit &unit, report::Report &report) {
    frontend::Translation &translation = *unit.translation;
    if (unit.job.role == Role::PossiblePart && !translation.errors.empty() &&
        index.isIncluded(unit.job))
      demoteErrors(translation, "this file compiles only where another includes it: ");
    report.errors = std::move(translation.errors);
    report.warnings = std::move(translation.warnings);
    for (Diagnostic &skipped : translation.skippedKernels)
      if (!index.hasKernelAt(skipped.position))
        report.warnings.push_back(std::move(skipped));
  }

  std::vector<report::Report> collect() {
    std::map<const Unit *, report::Report> byUnit;
    for (Unit &unit : units) {
      if (unit.origin == Origin::Job && unit.translation && !isCovered(unit))
        addDiagnostics(unit, byUnit[&unit]);
      for (Slot &slot : unit.slots)
        for (std::optional<Reply> &answer : slot.answers) {
          if (!answer)
            continue;
          const std::string &file =
              std::visit([](const auto &each) -> auto & { return each.position.file; }, *answer);
          const auto owner = ownerOfFile.find(index.canonical(file));
          report::Report &report = byUnit[unit.origin == Origin::Job   ? &unit
                                          : owner != ownerOfFile.end() ? owner->second
                                                                       : &units.front()];
          if (const auto *error = std::get_if<result::InputError>(&*answer))
            report.errors.push_back({error->position, report::describe(*error)});
          else
            report.kernels.push_back(std::get<report::KernelReport>(std::move(*answer)));
        }
    }
    std::vector<report::Report> reports;
    reports.reserve(jobCount);
    for (size_t job = 0; job < jobCount; ++job)
      reports.push_back(std::move(byUnit[&units[job]]));
    deduplicate(reports);
    return reports;
  }

  void notify() const {
    if (observer.onProgress)
      observer.onProgress(progress);
  }

  const Resources &resources;
  const Observer &observer;
  const NeighbourSearch &neighbours;
  /// Those of the jobs, then the neighbours.
  std::deque<Unit> units;
  size_t jobCount;
  std::map<std::string, const Unit *> ownerOfFile;
  KernelIndex index;
  Progress progress;
  Workers workers;
  Verifier verifier;
};

} // namespace

std::vector<report::Report> checkEach(llvm::ArrayRef<Job> jobs, const Resources &resources,
                                      const Observer &observer, const NeighbourSearch &neighbours) {
  return Run(jobs, resources, observer, neighbours).finish();
}

std::vector<std::string> listKernels(llvm::ArrayRef<Job> jobs, const Resources &resources) {
  std::vector<std::string> names;
  Workers workers(resources.workers);
  for (const Job &job : jobs)
    addCompilation(workers, job, resources, [&](const frontend::Translation &translation) {
      for (const ir::Kernel &kernel : translation.kernels)
        names.push_back(kernel.name);
    });
  workers.run();
  return names;
}

report::Report join(std::vector<report::Report> reports) {
  report::Report whole;
  for (report::Report &part : reports) {
    llvm::move(part.kernels, std::back_inserter(whole.kernels));
    llvm::append_range(whole.errors, part.errors);
    llvm::append_range(whole.warnings, part.warnings);
  }
  return whole;
}

report::Report check(llvm::ArrayRef<Job> jobs, const Resources &resources, const Observer &observer,
                     const NeighbourSearch &neighbours) {
  return join(checkEach(jobs, resources, observer, neighbours));
}

} // namespace gpuproof::engine
