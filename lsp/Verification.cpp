#include "lsp/Verification.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::lsp {
namespace {

/// How long a verdict waits for those of the other kernels, so that findings do not flicker.
constexpr std::chrono::milliseconds PublishDelay(100);

void markKnown(const DocumentSettings &settings, const Texts &texts, report::Report &report) {
  report.unsavedFiles = texts;
  if (settings.baseline)
    report::applyBaseline(*settings.baseline, {}, report);
}

bool editsHeader(const report::KernelReport &result, const std::string &path) {
  return llvm::any_of(result.fixes, [&](const report::Fix &fix) {
    return llvm::any_of(fix.edits, [&](const Edit &edit) {
      return edit.position.file != path || !llvm::StringRef(path).ends_with_insensitive(".cu");
    });
  });
}

/// `own` is an index into `jobs`.
void findFixes(std::vector<engine::Job> jobs, size_t own, fix::Scope scope,
               const DocumentSettings &settings, report::KernelReport &result,
               const std::stop_token &stop) {
  engine::Configurations configurations;
  scope.mayEdit = [&](const engine::Job &job, const std::string &file) {
    return !configurations.excludes(file, job.path);
  };
  scope.jobs = jobs;
  fix::propose(jobs[own], result, settings.resources, scope, stop);
  if (!editsHeader(result, settings.path))
    return;
  // Which of the build's files include the header is known only by compiling them all.
  const size_t open = jobs.size();
  for (engine::Job &job : settings.otherJobs()) {
    job.settings.frontend.unsavedFiles = jobs[own].settings.frontend.unsavedFiles;
    jobs.push_back(std::move(job));
  }
  scope.jobs = jobs;
  if (jobs.size() > open)
    fix::propose(jobs[own], result, settings.resources, scope, stop);
}

} // namespace

void Verification::Mailbox::post(EventLoop::Callback callback,
                                 std::chrono::milliseconds delay) const {
  loop.post(
      [stop = stop, callback = std::move(callback)]() mutable {
        if (!stop.stop_requested())
          callback();
      },
      delay);
}

void Verification::after(std::chrono::milliseconds delay, EventLoop::Callback callback) {
  mailbox().post(std::move(callback), delay);
}

std::vector<engine::Job> Verification::jobsWith(const Texts &unsavedFiles) const {
  std::vector<engine::Job> jobs = settings->jobs;
  for (engine::Job &job : jobs)
    job.settings.frontend.unsavedFiles = unsavedFiles;
  return jobs;
}

void Verification::start(Texts unsavedFiles, engine::Job::IfNoKernel ifNoKernel) {
  stage = Stage::Running;
  texts = std::move(unsavedFiles);
  std::vector<engine::Job> jobs = jobsWith(texts);
  for (engine::Job &job : jobs)
    job.ifNoKernel = ifNoKernel;
  if (jobs.empty())
    return after({}, [this] { finish({}, {}); });

  loop.spawn([this, mailbox = mailbox(), jobs = std::move(jobs), settings = settings,
              project = project, texts = texts] {
    const engine::FileStamps::Time start = engine::FileStamps::Time::clock::now();
    engine::Observer observer{.stop = mailbox.stop};
    CanonicalPaths canonical;
    observer.onTranslation = [&](const engine::Job &job, const frontend::Translation &translation) {
      const bool isOwn = job.path == settings->path;
      Inputs read{.mayLackSome = isOwn && !translation.errors.empty()};
      for (const std::string &file : translation.includedFiles) {
        (isOwn ? read.included : read.linked).insert(canonical(file));
        read.stamps.add(file, start);
      }
      for (const std::string &file : translation.absentFiles)
        read.stamps.addAbsent(file);
      if (!isOwn) {
        read.linked.insert(canonical(job.path));
        read.stamps.add(job.path, start);
        project->translations.remember(job, translation, start);
      }
      mailbox.post([this, isOwn, read = std::move(read)]() mutable {
        translatedJobs += isOwn ? 1 : 0;
        add(std::move(read));
      });
    };
    engine::NeighbourQuery asked;
    const engine::NeighbourSearch neighbours = [&](const engine::NeighbourQuery &query) {
      asked.launchers.insert(query.launchers.begin(), query.launchers.end());
      asked.filesAndCallees.insert(query.filesAndCallees.begin(), query.filesAndCallees.end());
      asked.compiled = query.compiled;
      std::vector<engine::Neighbour> found = project->neighboursFor(query, texts);
      for (engine::Neighbour &neighbour : found) {
        asked.compiled.insert(canonical(neighbour.job.path));
        neighbour.translation = project->translations.recall(neighbour.job);
      }
      return found;
    };
    observer.onResult = [&](const report::KernelReport &result) {
      report::Report report{.kernels = {result}};
      markKnown(*settings, texts, report);
      mailbox.post([this, result = std::move(report.kernels.front())] { add(result); });
    };
    std::vector<report::Report> reports =
        engine::checkEach(jobs, settings->resources, observer, neighbours);
    for (report::Report &report : reports)
      markKnown(*settings, texts, report);
    mailbox.post([this, reports = std::move(reports), asked = std::move(asked)]() mutable {
      finish(std::move(reports), std::move(asked));
    });
  });
}

bool Verification::isOutdatedBy(const std::string &canonicalPath) {
  if (hasStarted() && !isComplete())
    changedMeanwhile.insert(canonicalPath);
  return inputs.mayHave(canonicalPath);
}

void Verification::relink(Texts unsavedFiles) {
  if (!hasStarted())
    return;
  if (!isComplete()) {
    laterTexts = std::move(unsavedFiles);
    return;
  }
  // A link can be lost only through a change to a file that has been read.
  loop.spawn([this, mailbox = mailbox(), project = project, linkage = linkage,
              texts = std::move(unsavedFiles)] {
    if (!project->neighboursFor(linkage, texts).empty())
      mailbox.post([this] { onEvent(Event::Outdated); });
  });
}

void Verification::add(Inputs more) {
  inputs.mayLackSome |= more.mayLackSome;
  inputs.included.merge(more.included);
  inputs.linked.merge(more.linked);
  inputs.stamps.merge(std::move(more.stamps));
  if (llvm::any_of(changedMeanwhile, [&](const std::string &file) { return inputs.mayHave(file); }))
    onEvent(Event::Outdated);
}

void Verification::add(report::KernelReport result) {
  const Fixes fixes = fix::mayHaveFix(result) ? Fixes::Wanted : Fixes::Known;
  kernels.push_back({std::move(result), fixes});
  if (std::exchange(hasUnpublishedVerdicts, true))
    return;
  after(PublishDelay, [this] {
    if (!std::exchange(hasUnpublishedVerdicts, false))
      return;
    stage = Stage::Partial;
    onEvent(Event::Verdicts);
  });
}

/// The reports have merged the verdicts that several jobs share, and tell which job each is from.
void Verification::finish(std::vector<report::Report> reports, engine::NeighbourQuery asked) {
  kernels.clear();
  for (auto [job, report] : llvm::enumerate(reports)) {
    for (report::KernelReport &result : report.kernels) {
      const Fixes fixes = fix::mayHaveFix(result) ? Fixes::Wanted : Fixes::Known;
      kernels.push_back({std::move(result), fixes, job});
    }
    llvm::append_range(errors, report.errors);
    llvm::append_range(warnings, report.warnings);
  }
  stage = Stage::Complete;
  hasUnpublishedVerdicts = false;
  linkage = std::move(asked);
  if (laterTexts)
    relink(*std::exchange(laterTexts, {}));
  onEvent(Event::Verdicts);
}

bool Verification::isSearchingForFixes() const {
  return llvm::is_contained(llvm::map_range(kernels, std::mem_fn(&Kernel::fixes)), Fixes::UnderWay);
}

void Verification::proposeFixes(llvm::ArrayRef<const Verification *> all) {
  const auto kernel = std::ranges::find(kernels, Fixes::Wanted, &Kernel::fixes);
  if (kernel == kernels.end() || isSearchingForFixes() ||
      (!isComplete() && settings->jobs.size() > 1))
    return;
  std::vector<engine::Job> jobs = jobsWith(texts);
  fix::Scope scope{.neighbours =
                       [project = project, texts = texts](const engine::NeighbourQuery &query) {
                         return project->neighboursFor(query, texts);
                       },
                   .translations = {project, &project->translations}};
  for (const Verification *each : all) {
    if (each != this)
      llvm::append_range(jobs, each->jobsWith(texts));
    if (each->translatedJobs >= each->settings->jobs.size())
      scope.includedFiles[each->settings->path] = each->inputs.included;
  }
  kernel->fixes = Fixes::UnderWay;
  loop.spawn([this, &kernel = *kernel, own = kernel->job, result = kernel->result,
              wasComplete = isComplete(), mailbox = mailbox(), jobs = std::move(jobs),
              scope = std::move(scope), settings = settings]() mutable {
    findFixes(std::move(jobs), own, std::move(scope), *settings, result, mailbox.stop);
    mailbox.post([this, &kernel, wasComplete, fixes = std::move(result.fixes)] {
      // Otherwise `finish` has replaced the kernel.
      if (wasComplete != isComplete())
        return;
      kernel.result.fixes = fixes;
      kernel.fixes = Fixes::Known;
      onEvent(Event::Fixes);
    });
  });
}

} // namespace gpuproof::lsp
