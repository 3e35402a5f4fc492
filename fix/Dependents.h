// The other compilations that an edit reaches: commands, targets, and files that include it.
#pragma once

#include "fix/Fix.h"
#include "fix/Validator.h"

namespace gpuproof::fix {

class Dependents {
public:
  /// `own` is the verifier of `job`, for which the edits were found.
  Dependents(const engine::Job &job, const EditVerifier &own, const Scope &scope)
      : job(job), own(own), scope(scope) {}

  /// Whether, in every other job that reads an edited file, the edits do no harm and cure those of
  /// the `faults` that it has too. The first `validated` edits have passed already.
  bool accept(const Edits &edits, const Findings &faults, size_t validated = 0);

private:
  EditVerifier &verifierOf(const engine::Job &other);
  bool includes(const engine::Job &other, const std::string &file);
  bool isCovered(const engine::Job &other);
  bool acceptIn(const engine::Job &other, Edits edits, const Findings &faults, size_t validated);
  bool isOutOfTime() const;

  const engine::Job &job;
  const EditVerifier &own;
  const Scope &scope;
  std::map<const engine::Job *, EditVerifier> others;
  CanonicalPaths canonical;
};

} // namespace gpuproof::fix
