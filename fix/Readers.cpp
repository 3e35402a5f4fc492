// The other compilations that an edit reaches: commands, targets, and files that include it.
#include "fix/Readers.h"

#include "engine/Placement.h"
#include "fix/Candidates.h"
#include "fix/Race.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {

bool Readers::accept(const Edits &edits, const Findings &races, size_t settled) {
  const std::map<std::string, Edits> files = groupByFile(edits);
  return llvm::all_of(scope.jobs, [&](const engine::Job &other) {
    const auto isRead = [&](const std::string &file) {
      return canonical(other.path) == file || includes(other, file);
    };
    return &other == &job || isCovered(other) ||
           llvm::none_of(llvm::make_first_range(files), isRead) ||
           (!isOutOfTime() && acceptIn(other, edits, races, settled));
  });
}

Trials &Readers::trialsOf(const engine::Job &other) {
  return trials.try_emplace(&other, other, own.resources, own.stop).first->second;
}

bool Readers::includes(const engine::Job &other, const std::string &file) {
  const auto isFile = [&](const std::string &included) { return canonical(included) == file; };
  const auto known = scope.includedFiles.find(other.path);
  return known != scope.includedFiles.end()
             ? llvm::any_of(known->second, isFile)
             : llvm::any_of(trialsOf(other).translation().includedFiles, isFile);
}

/// A header that a source includes is never verified by itself.
bool Readers::isCovered(const engine::Job &other) {
  if (other.role != engine::Job::Role::Header)
    return false;
  const std::string header = canonical(other.path);
  return llvm::any_of(scope.jobs, [&](const engine::Job &whole) {
    return whole.role != engine::Job::Role::Header && includes(whole, header);
  });
}

bool Readers::acceptIn(const engine::Job &other, Edits edits, const Findings &races,
                       size_t settled) {
  Trials &theirs = trialsOf(other);
  // A file that compiles only where another includes it is judged as a part of that one.
  if (other.role != engine::Job::Role::Source && !theirs.translation().errors.empty() &&
      llvm::any_of(scope.jobs, [&](const engine::Job &whole) {
        return includes(whole, canonical(other.path));
      }))
    return true;

  // The other job may spell the paths differently, and may not describe the edited functions.
  const auto respell = [&](Position &position) { position.file = theirs.nameOf(position.file); };
  Functions edited = functionsOf(llvm::ArrayRef(edits).drop_front(settled), own.translation());
  for (EditedFunction &function : edited) {
    respell(function.body.first);
    respell(function.body.last);
  }
  for (Edit &edit : edits)
    respell(edit.position);
  llvm::append_range(edited,
                     functionsOf(llvm::ArrayRef(edits).drop_front(settled), theirs.translation()));
  std::vector<result::Finding> cured;
  for (const result::Finding *race : races)
    engine::forEachPosition(cured.emplace_back(*race), respell);
  return doesNoHarm(theirs, edits, edited) && curesAlike(theirs, edits, edited, cured);
}

bool Readers::isOutOfTime() const {
  std::chrono::duration<double> spent = own.time();
  for (const Trials &each : llvm::make_second_range(trials))
    spent += each.time();
  return scope.timeLimit && spent > *scope.timeLimit;
}

} // namespace gpuproof::fix
