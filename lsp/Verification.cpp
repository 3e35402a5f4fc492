// The work on one version of a source file, and what it has found so far.
#include "lsp/Verification.h"

#include "engine/Configuration.h"
#include "fix/Fix.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::lsp {
namespace {

/// How long a verdict waits for those of the other kernels, so that findings do not flicker.
constexpr std::chrono::milliseconds Grace(100);

bool hasRace(const verify::Result &result) {
  return llvm::any_of(result.findings, [](const verify::Finding &finding) {
    return finding.severity == verify::Severity::Error &&
           finding.kind == verify::FindingKind(ir::Check::Race);
  });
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

void Verification::start(const std::string &path, std::map<std::string, std::string> unsavedFiles,
                         bool mayLackKernels) {
  stage = Stage::Running;
  auto configuration = engine::configure(path);
  if (auto *error = std::get_if<frontend::Diagnostic>(&configuration))
    configurationError = std::move(*error);
  if (!std::holds_alternative<engine::Job>(configuration))
    return after({}, [this] { finish(); });

  job = std::get<engine::Job>(std::move(configuration));
  job.settings.frontend.unsavedFiles = std::move(unsavedFiles);
  job.mayLackKernels = mayLackKernels;
  loop.spawn([this, mailbox = mailbox(), job = job, resources = resources] {
    auto onResult = [&](const verify::Result &result) {
      mailbox.post([this, result] { add(result); });
    };
    report::Report report =
        engine::check(job, resources, {.onResult = onResult, .stop = mailbox.stop});
    mailbox.post([this, report = std::move(report)] {
      errors = report.errors;
      warnings = report.warnings;
      finish();
    });
  });
}

void Verification::add(verify::Result result) {
  Fixes fixes = hasRace(result) ? Fixes::Wanted : Fixes::Known;
  kernels.push_back({std::move(result), fixes});
  if (std::exchange(hasUntoldVerdicts, true))
    return;
  after(Grace, [this] {
    if (!std::exchange(hasUntoldVerdicts, false))
      return;
    stage = Stage::Partial;
    onNews(News::Verdicts);
  });
}

void Verification::finish() {
  stage = Stage::Complete;
  hasUntoldVerdicts = false;
  onNews(News::Verdicts);
}

void Verification::proposeFixes() {
  if (llvm::is_contained(llvm::map_range(kernels, std::mem_fn(&Kernel::fixes)), Fixes::UnderWay))
    return;
  for (Kernel &kernel : kernels) {
    if (kernel.fixes != Fixes::Wanted)
      continue;
    kernel.fixes = Fixes::UnderWay;
    loop.spawn([this, &kernel, mailbox = mailbox(), job = job, resources = resources,
                result = kernel.result]() mutable {
      fix::propose(job, result, resources, {}, mailbox.stop);
      mailbox.post([this, &kernel, fixes = std::move(result.fixes)] {
        kernel.result.fixes = fixes;
        kernel.fixes = Fixes::Known;
        onNews(News::Fixes);
        proposeFixes();
      });
    });
    return;
  }
}

} // namespace gpuproof::lsp
