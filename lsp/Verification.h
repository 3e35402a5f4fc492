// The work on one version of a source file, and what it has found so far.
#pragma once

#include "fix/Fix.h"
#include "lsp/DocumentSettings.h"
#include "lsp/EventLoop.h"
#include "lsp/OpenProject.h"

#include <deque>
#include <functional>
#include <stop_token>

namespace gpuproof::lsp {

/// Lives on the event loop's thread. Destroying it stops its work.
class Verification {
public:
  enum class Fixes : uint8_t { Wanted, UnderWay, Known };

  struct Kernel {
    report::KernelReport result;
    Fixes fixes;
    /// Among those of the setup. Of several, it is known once the verification is complete.
    size_t job = 0;
  };

  enum class Event : uint8_t {
    Verdicts,
    Fixes,
    /// It has read an earlier text of some file.
    Outdated,
  };

  Verification(EventLoop &loop, std::shared_ptr<const DocumentSettings> settings,
               std::shared_ptr<OpenProject> project, std::function<void(Event)> onEvent)
      : settings(std::move(settings)), loop(loop), project(std::move(project)),
        onEvent(std::move(onEvent)) {}
  ~Verification() { stop.request_stop(); }
  Verification(const Verification &) = delete;
  Verification &operator=(const Verification &) = delete;

  /// Calls back on the event loop, unless this is destroyed first.
  void after(std::chrono::milliseconds delay, EventLoop::Callback callback);

  void start(Texts unsavedFiles, engine::Job::IfNoKernel ifNoKernel);
  /// Starts on the fixes of one more kernel that has its verdict, unless some are under way. They
  /// will hold for `all`, which are the verifications of the open documents.
  void proposeFixes(llvm::ArrayRef<const Verification *> all);

  /// Whether a change to that file is known to call for a new start. If it turns out to later, that
  /// is an `Event::Outdated`.
  bool isOutdatedBy(const std::string &canonicalPath);
  /// Finds out whether, with these texts, further files are linked with this one. If so, that is an
  /// `Event::Outdated`.
  void relink(Texts unsavedFiles);
  bool isOutdatedOnDisk() const { return inputs.stamps.areStale(); }

  bool isSearchingForFixes() const;
  bool hasStarted() const { return stage != Stage::Waiting; }
  /// Whether `onEvent` has told of any verdicts, or of the end.
  bool hasReported() const { return stage >= Stage::Partial; }
  bool isComplete() const { return stage == Stage::Complete; }

  const std::shared_ptr<const DocumentSettings> settings;
  std::deque<Kernel> kernels;
  std::vector<gpuproof::Diagnostic> errors;
  std::vector<gpuproof::Diagnostic> warnings;

private:
  enum class Stage : uint8_t { Waiting, Running, Partial, Complete };

  /// Is safe on any thread, even after the verification is gone.
  struct Mailbox {
    EventLoop &loop;
    std::stop_token stop;
    void post(EventLoop::Callback callback, std::chrono::milliseconds delay = {}) const;
  };

  /// The other files that the front end has read or looked for.
  struct Inputs {
    /// By canonical path.
    std::set<std::string> included = {};
    /// The neighbours, with what they include.
    std::set<std::string> linked = {};
    engine::FileStamps stamps = {};
    /// An error may have kept it from listing them all.
    bool mayLackSome = false;

    bool mayHave(const std::string &file) const {
      return mayLackSome || included.contains(file) || linked.contains(file);
    }
  };

  Mailbox mailbox() const { return {loop, stop.get_token()}; }
  void add(report::KernelReport result);
  void add(Inputs more);
  void finish(std::vector<report::Report> reports, engine::NeighbourQuery asked);
  std::vector<engine::Job> jobsWith(const Texts &unsavedFiles) const;

  EventLoop &loop;
  const std::shared_ptr<OpenProject> project;
  std::function<void(Event)> onEvent;
  std::stop_source stop;
  Texts texts;
  Inputs inputs;
  /// All that the project was asked, with all files that it gave as `compiled`.
  engine::NeighbourQuery linkage;
  /// Those that `relink` was given before `linkage` was known.
  std::optional<Texts> laterTexts;
  size_t translatedJobs = 0;
  std::set<std::string> changedMeanwhile;
  Stage stage = Stage::Waiting;
  bool hasUnpublishedVerdicts = false;
};

} // namespace gpuproof::lsp
