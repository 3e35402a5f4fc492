// Finds changes to the source that are proved to cure faults, and makes them.
#pragma once

#include "engine/Pipeline.h"
#include "engine/TranslationMemo.h"

#include <llvm/ADT/StringRef.h>

#include <set>

namespace gpuproof::fix {

/// What a fix answers to, besides the job that it is sought for.
struct Scope {
  /// All of the run. A fix must hold in each that reads a file which it edits.
  llvm::ArrayRef<engine::Job> jobs = {};
  /// What the jobs include, by their paths. Those that are not listed are compiled to find out.
  std::map<std::string, std::set<std::string>> includedFiles = {};
  std::function<bool(const engine::Job &, const std::string &file)> mayEdit =
      [](const engine::Job &, const std::string &) { return true; };
  /// The processor time after which a fix that is yet to be proved for other jobs is given up.
  std::optional<std::chrono::duration<double>> timeLimit = {};
  /// Finds the files that are linked with a job, so that a fix is sought at the run's launches.
  engine::NeighbourSearch neighbours = {};
  /// Spares each trial their compilation.
  std::shared_ptr<engine::TranslationMemo> translations =
      std::make_shared<engine::TranslationMemo>();
};

/// Whether it has a race within a block, an access past an end or an overflow. If not, `propose`
/// costs nothing and finds nothing.
bool mayHaveFix(const report::KernelReport &result);

/// Fills in `result.fixes`, where `result` is one of those that `engine::check` gave for `job`.
/// Safe to call from several threads at once.
void propose(const engine::Job &job, report::KernelReport &result,
             const engine::Resources &resources, const Scope &scope = {},
             std::stop_token stop = {});

/// Writes to disk the fixes that `propose` put into `report`, which is that of `job` alone, as far
/// as they hold together. Each file is replaced atomically and keeps its permissions and all its
/// other bytes. The files are read and verified anew first: it is an error if they no longer give
/// the findings to be cured, differ from the job's unsaved text, or change meanwhile.
/// Returns the fixes that were written, with the positions that their edits had before.
std::variant<std::vector<report::Fix>, Diagnostic> applyToFiles(const engine::Job &job,
                                                                const report::Report &report,
                                                                const engine::Resources &resources,
                                                                const Scope &scope = {});

} // namespace gpuproof::fix
