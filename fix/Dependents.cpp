#include "fix/Dependents.h"

#include "engine/PositionMap.h"
#include "fix/Candidates.h"
#include "fix/Race.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {

bool Dependents::accept(const Edits &edits, const Findings &faults, size_t validated) {
  const std::map<std::string, Edits> files = groupByFile(edits);
  return llvm::all_of(scope.jobs, [&](const engine::Job &other) {
    const auto isRead = [&](const std::string &file) {
      return canonical(other.path) == file || includes(other, file);
    };
    return &other == &job || other.role == engine::Job::Role::Host || isCovered(other) ||
           llvm::none_of(llvm::make_first_range(files), isRead) ||
           (!isOutOfTime() && acceptIn(other, edits, faults, validated));
  });
}

EditVerifier &Dependents::verifierOf(const engine::Job &other) {
  return others.try_emplace(&other, other, own.resources, scope, own.stop).first->second;
}

bool Dependents::includes(const engine::Job &other, const std::string &file) {
  const auto isFile = [&](const std::string &included) { return canonical(included) == file; };
  const auto known = scope.includedFiles.find(other.path);
  return known != scope.includedFiles.end()
             ? llvm::any_of(known->second, isFile)
             : llvm::any_of(verifierOf(other).translation().includedFiles, isFile);
}

/// A header that a source includes is never verified by itself.
bool Dependents::isCovered(const engine::Job &other) {
  if (other.role != engine::Job::Role::Header)
    return false;
  const std::string header = canonical(other.path);
  return llvm::any_of(scope.jobs, [&](const engine::Job &whole) {
    return whole.role != engine::Job::Role::Header && whole.role != engine::Job::Role::Host &&
           includes(whole, header);
  });
}

bool Dependents::acceptIn(const engine::Job &other, Edits edits, const Findings &faults,
                          size_t validated) {
  EditVerifier &theirs = verifierOf(other);
  // A file that compiles only where another includes it is checked as a part of that one.
  if (other.role != engine::Job::Role::Source && !theirs.translation().errors.empty() &&
      llvm::any_of(scope.jobs, [&](const engine::Job &whole) {
        return includes(whole, canonical(other.path));
      }))
    return true;

  // The other job may spell the paths differently, and may not describe the edited functions.
  const auto rename = [&](Position &position) { position.file = theirs.nameOf(position.file); };
  Functions edited = functionsOf(llvm::ArrayRef(edits).drop_front(validated), own.translation());
  for (EditedFunction &function : edited) {
    rename(function.body.first);
    rename(function.body.last);
  }
  for (Edit &edit : edits)
    rename(edit.position);
  llvm::append_range(
      edited, functionsOf(llvm::ArrayRef(edits).drop_front(validated), theirs.translation()));
  std::vector<result::Finding> cured;
  for (const result::Finding *fault : faults)
    engine::forEachPosition(cured.emplace_back(*fault), rename);
  return causesNoRegression(theirs, edits, edited) && curesAlike(theirs, edits, edited, cured);
}

bool Dependents::isOutOfTime() const {
  std::chrono::duration<double> spent = own.time();
  for (const EditVerifier &each : llvm::make_second_range(others))
    spent += each.time();
  return scope.timeLimit && spent > *scope.timeLimit;
}

} // namespace gpuproof::fix
