// Verifies a file as it would be after some edits.
#pragma once

#include "fix/Fix.h"

namespace gpuproof::fix {

using Edits = std::vector<Edit>;

/// Each file that is edited is read once, so all verifications start from the same text.
class EditVerifier {
public:
  enum class Mode : uint8_t { AsConfigured, RacesWithinBlocks, Divergence };

  EditVerifier(engine::Job original, const engine::Resources &resources, const Scope &scope,
               std::stop_token stop);

  /// All kernels and functions of the file as it is, or none if it does not compile.
  const frontend::Translation &translation() const { return translated; }
  const std::string &path() const { return job.path; }

  /// The result has the positions that it would have without the edits. It is null if there is an
  /// error, or a request to stop.
  const report::KernelReport *run(const ir::Kernel &kernel, const Edits &edits,
                                  Mode mode = Mode::AsConfigured);
  size_t count() const { return results.size(); }
  /// The processor time that they have taken.
  std::chrono::duration<double> time() const { return spent; }

  /// The path by which the translation knows a file.
  std::string nameOf(const std::string &file) const;

  /// The text that edits to this file start from, or null if it cannot be read.
  const std::string *originalOf(const std::string &file);

  const engine::Resources &resources;
  const std::stop_token stop;

private:
  /// At the launches that the files of its programs give it.
  report::Report check(const engine::Job &edited) const;

  const Scope &scope;
  engine::Job job;
  frontend::Translation translated;
  std::chrono::duration<double> spent{};

  std::map<std::tuple<const ir::Kernel *, Edits, Mode>, std::optional<report::KernelReport>>
      results;
};

/// By the canonical path of their file.
std::map<std::string, Edits> groupByFile(const Edits &edits);

/// The kernel that a result is about, or null.
const ir::Kernel *findKernel(const frontend::Translation &translation,
                             const report::KernelReport &result);

} // namespace gpuproof::fix
