#include "engine/Pipeline.h"

#include "engine/Compiler.h"
#include "engine/Deduplicate.h"
#include "engine/HostPrograms.h"
#include "engine/Instances.h"
#include "engine/KernelIndex.h"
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

/// Makes the first error one warning, and drops the others.
void demoteErrors(frontend::Translation &translation, const std::string &prefix) {
  translation.warnings.emplace_back(std::exchange(translation.errors, {}).front())
      .message.insert(0, prefix);
}

/// Leaves the errors only where they may cost a kernel that the user expects a verdict on.
void triageErrors(const Job &job, frontend::Translation &translation) {
  if (job.ifNoKernel == Job::IfNoKernel::Errors || job.role == Role::Host ||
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

  std::vector<frontend::Translation> translate() {
    verifiesEarly = false;
    compileAll();
    std::vector<frontend::Translation> translations;
    for (Unit &unit :
         llvm::make_range(units.begin(), units.begin() + static_cast<ptrdiff_t>(jobCount)))
      translations.push_back(std::move(unit.translation).value_or(frontend::Translation()));
    return translations;
  }

  std::vector<report::Report> finish() {
    compileAll();
    for (Unit &unit : units)
      if (unit.translation && !isCovered(unit))
        verifyKernels(unit);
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
    /// One for each query, once they are handed to the verifier, and then for each sample that is.
    /// That of a retracted one stays empty.
    std::deque<std::optional<Reply>> answers = {};
    size_t unanswered = 0;
    Instances *instances = nullptr;
  };

  struct Unit {
    explicit Unit(Job job, Origin origin = Origin::Job) : job(std::move(job)), origin(origin) {}

    Job job;
    Origin origin;
    /// Empty until it is compiled. Its kernels move to `slots` when they are verified.
    std::optional<frontend::Translation> translation;
    std::deque<Slot> slots;
    /// A kernel that is no template counts as one with a single instance.
    std::map<report::TemplateId, Instances> templates;
  };

  /// Compiles the jobs and the neighbours that they turn out to need, and reads their launches.
  void compileAll() {
    compileIf([](const Unit &unit) { return unit.job.role != Role::Header; });
    compileIf([&](const Unit &unit) { return !index.isIncluded(unit.job); });
    do {
      while (addNeighbours(callersQuery())) {
      }
      readHostCode();
    } while (addNeighbours(definitionsQuery()));
  }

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
    index.addIncludes(unit.job, translation);
    triageErrors(unit.job, translation);
    unit.translation = std::move(translation);
    ++progress.filesCompiled;
    notify();
    // No other file bears on these, and so they need not wait in memory.
    if (verifiesEarly && unit.job.role != Role::Header &&
        llvm::all_of(unit.translation->kernels, [](const ir::Kernel &kernel) {
          return kernel.target.language == ir::Language::OpenCL;
        })) {
      for (const ir::Kernel &kernel : unit.translation->kernels)
        index.addPosition(kernel);
      verifyKernels(unit);
    }
  }

  /// Whether it is a source that another includes, with no `main` of its own.
  bool isOnlyPart(const Unit &unit) {
    return unit.job.role == Role::PossiblePart && index.isIncluded(unit.job) &&
           llvm::none_of(unit.translation->hostCode->symbols, [](const host::Symbol &symbol) {
             return symbol.isDefined && symbol.is(host::Function::Kind::Main);
           });
  }

  void readHostCode() {
    std::vector<CompiledFile> files;
    std::map<const frontend::Translation *, Unit *> owners;
    for (Unit &unit : units)
      if (unit.translation && !isCovered(unit)) {
        files.push_back(
            {index.canonical(unit.job.path), &unit.job.settings.frontend, &*unit.translation});
        owners[&*unit.translation] = &unit;
      }
    std::set<Unit *> parts;
    for (std::vector<CompiledFile> &group : groupByPrograms(files)) {
      std::vector<const frontend::Translation *> members;
      members.reserve(group.size());
      for (const CompiledFile &file : group)
        members.push_back(file.translation);
      if (group.size() == 1 && isOnlyPart(*owners[members.front()]))
        parts.insert(owners[members.front()]);
      if (llvm::any_of(members, [](const auto *each) { return !each->kernels.empty(); }) &&
          readGroups.insert(std::move(members)).second)
        addReading(workers, std::move(group), resources,
                   [this](host::Wanted more) { wanted.merge(more); });
    }
    workers.run(observer.stop);

    // A host file that could not be read may call any launcher.
    const bool lacksCaller = llvm::any_of(units, [](const Unit &unit) {
      return unit.job.role == Role::Host && unit.translation && !unit.translation->hostCode &&
             !unit.job.settings.frontend.ignoresHostCode;
    });
    index.dropKernels();
    // A part that nothing is linked to keeps only the launches that no includer makes.
    for (Unit &unit : units)
      if (unit.translation && !parts.contains(&unit))
        index.addLaunchSites(*unit.translation);
    for (Unit &unit : units)
      if (unit.translation && parts.contains(&unit))
        index.dropLaunchesOfOthers(*unit.translation);
    for (Unit &unit : units)
      if (unit.translation) {
        for (query::KnownLaunches &launches : unit.translation->launches)
          launches.hasOthers |= lacksCaller && !launches.specs.empty();
        index.addKernels(unit.job, *unit.translation);
      }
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

  NeighbourQuery callersQuery() {
    NeighbourQuery query;
    for (const Unit &unit : units)
      if (unit.origin != Origin::OtherShard && unit.translation && unit.translation->hostCode &&
          unit.translation->mentionsKernel && !isCovered(unit) &&
          askedForCallers.insert(index.canonical(unit.job.path)).second)
        query.launchers.insert(index.canonical(unit.job.path));
    return query;
  }

  NeighbourQuery definitionsQuery() {
    NeighbourQuery query{.filesAndCallees = wanted};
    for (const Unit &unit : units) {
      if (unit.origin != Origin::Job || !unit.translation || isCovered(unit))
        continue;
      if (unit.job.role == Role::Header
              ? unit.translation->mentionsKernel
              : unit.job.role == Role::PossiblePart && !unit.translation->errors.empty() &&
                    !index.isIncluded(unit.job))
        query.files.insert(index.canonical(unit.job.path));
      for (const auto &[kernel, launches] :
           llvm::zip_equal(unit.translation->kernels, unit.translation->launches))
        if (isProvisional(kernel, launches) && !index.supersedes(unit.job, kernel, launches))
          index.addToQuery(unit.job, kernel, query);
    }
    return query;
  }

  /// Compiles those that the query finds, and returns whether there were any.
  bool addNeighbours(NeighbourQuery query) {
    if (!neighbours || observer.stop.stop_requested() ||
        (query.files.empty() && query.kernels.empty() && query.launchers.empty() &&
         query.filesAndCallees.empty()))
      return false;
    const size_t before = units.size();
    for (size_t known = 0; std::exchange(known, units.size()) != units.size();) {
      for (const Unit &unit : units)
        query.compiled.insert(index.canonical(unit.job.path));
      for (Neighbour &neighbour : neighbours(query)) {
        Unit &unit =
            units.emplace_back(std::move(neighbour.job),
                               neighbour.isInOtherShard ? Origin::OtherShard : Origin::Project);
        if (neighbour.translation) {
          ++progress.files;
          take(unit, std::move(*neighbour.translation));
        }
      }
      // What a header's kernel lacks may be among these, so that no more are needed.
      if (query.launchers.empty())
        break;
    }
    compileIf([](const Unit &unit) { return unit.origin != Origin::Job; });
    return units.size() > before;
  }

  void verifyKernels(Unit &unit) {
    for (query::QuerySet &set : takeQueries(*unit.translation, unit.job.settings)) {
      if (!isReported(unit, set.kernel()) ||
          index.supersedes(unit.job, set.kernel(), set.launches()))
        continue;
      Slot &slot = unit.slots.emplace_back(std::move(set));
      slot.unanswered = slot.set->size();
      slot.answers.resize(slot.unanswered);
      progress.kernels += slot.unanswered;
      slot.instances = &unit.templates
                            .try_emplace({positionOf(slot.set->kernel()), slot.set->kernel().name},
                                         verifier, unit.job.settings.verify)
                            .first->second;
      slot.instances->add([this, &unit, &slot] {
        std::vector<query::Query> queries = slot.set->queries();
        for (auto [number, query] : llvm::enumerate(queries))
          verify(unit, slot, std::move(query), number);
      });
    }
    for (Instances &instances : llvm::make_second_range(unit.templates))
      instances.start();
  }

  void verifySamples(Unit &unit, Slot &slot, size_t number) {
    for (query::Query &sample : slot.set->samplesOf(number)) {
      slot.answers.emplace_back();
      ++slot.unanswered;
      ++progress.kernels;
      verify(unit, slot, std::move(sample), slot.answers.size() - 1, /*isSample=*/true);
    }
  }

  void verify(Unit &unit, Slot &slot, query::Query query, size_t number, bool isSample = false) {
    const std::vector<Position> sites = query.launch.sites;
    const auto finish = [=, this, &unit, &slot](Answer answer, Verifier::Source source,
                                                const std::string &digest) {
      const auto *error = std::get_if<result::InputError>(&answer);
      const bool isImpossible =
          error != nullptr && error->cause != result::InputError::Cause::Crash;
      if (isImpossible && isSample) {
        --progress.kernels;
      } else if (isImpossible && !sites.empty()) {
        auto [warning, replacement] = slot.set->retract(sites.front());
        if (error->cause == result::InputError::Cause::NothingRuns &&
            slot.set->isOnlyCaseAt(sites.front()))
          warning = {sites.front(), report::describe(*error)};
        if (warning)
          unit.translation->warnings.push_back(std::move(*warning));
        if (replacement)
          return verify(unit, slot, std::move(*replacement), number);
        --progress.kernels;
      } else {
        if (error == nullptr &&
            std::get<result::Result>(answer).verdict == result::Verdict::Unknown)
          verifySamples(unit, slot, number);
        slot.answers[number] =
            error != nullptr ? Reply(*error)
                             : accept(unit, slot.set->kernel(),
                                      {std::get<result::Result>(std::move(answer)), {}, digest});
        progress.kernelsRecalled += source == Verifier::Source::Cache ? 1 : 0;
        ++progress.kernelsVerified;
      }
      if (--slot.unanswered == 0)
        slot.set.reset();
      notify();
    };
    slot.instances->verify(std::move(query), finish);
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
      if (unit.job.role == Role::Host && unit.translation && !unit.translation->errors.empty() &&
          !unit.job.settings.frontend.ignoresHostCode) {
        demoteErrors(*unit.translation,
                     "kernels are verified for any launch, as this host file was not read: ");
        llvm::append_range(byUnit[&units.front()].warnings, unit.translation->warnings);
      } else if (unit.origin == Origin::Job && unit.job.role != Role::Host && unit.translation &&
                 !isCovered(unit))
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
  /// The canonical paths of the files whose callers have been sought.
  std::set<std::string> askedForCallers;
  std::set<std::vector<const frontend::Translation *>> readGroups;
  host::Wanted wanted;
  bool verifiesEarly = true;
  Progress progress;
  Workers workers;
  Verifier verifier;
};

} // namespace

std::vector<report::Report> checkEach(llvm::ArrayRef<Job> jobs, const Resources &resources,
                                      const Observer &observer, const NeighbourSearch &neighbours) {
  return Run(jobs, resources, observer, neighbours).finish();
}

std::vector<frontend::Translation> translateAll(llvm::ArrayRef<Job> jobs,
                                                const Resources &resources,
                                                const NeighbourSearch &neighbours) {
  return Run(jobs, resources, {}, neighbours).translate();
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
