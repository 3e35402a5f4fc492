// The other compilations that an edit reaches: commands, targets, and files that include it.
#pragma once

#include "fix/Fix.h"
#include "fix/Judge.h"

namespace gpuproof::fix {

class Readers {
public:
  /// `own` are the trials of `job`, for which the edits were found.
  Readers(const engine::Job &job, const Trials &own, const Scope &scope)
      : job(job), own(own), scope(scope) {}

  /// Whether, in every other job that reads an edited file, the edits do no harm and cure those of
  /// the `races` that it has too. The first `settled` edits have passed already.
  bool accept(const Edits &edits, const Findings &races, size_t settled = 0);

private:
  Trials &trialsOf(const engine::Job &other);
  bool includes(const engine::Job &other, const std::string &file);
  bool isCovered(const engine::Job &other);
  bool acceptIn(const engine::Job &other, Edits edits, const Findings &races, size_t settled);
  bool isOutOfTime() const;

  const engine::Job &job;
  const Trials &own;
  const Scope &scope;
  std::map<const engine::Job *, Trials> trials;
  CanonicalPaths canonical;
};

} // namespace gpuproof::fix
