#include "engine/Deduplicate.h"

#include "engine/Archive.h"
#include "engine/PositionMap.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gpuproof::engine {
namespace {

/// A name or a message, at a place that is the same for every spelling of its path.
using Label = std::pair<Position, std::string>;

Label labelOf(Position position, std::string text) {
  position.file = canonicalPath(position.file);
  return {std::move(position), std::move(text)};
}

/// All that a result says, but for what it cost.
std::string identityOf(result::Result result) {
  result.seconds = 0;
  result.statistics = {};
  result.ranOutOfTime = false;
  forEachPosition(result, [](Position &at) { at.file = canonicalPath(at.file); });
  return pack(Answer(std::move(result)));
}

/// Repeats within one list stay.
template <typename T, typename Key, typename KeyOf>
void dropSeen(std::vector<T> &list, std::set<Key> &seen, KeyOf keyOf) {
  std::set<Key> own;
  std::erase_if(list, [&](const T &each) { return seen.contains(*own.insert(keyOf(each)).first); });
  seen.merge(own);
}

void mergeTargets(std::vector<report::Report> &reports) {
  std::map<std::string, report::KernelReport *> first;
  for (report::Report &report : reports)
    for (report::KernelReport &result : report.kernels) {
      std::vector<std::string> &all =
          first.emplace(identityOf(result), &result).first->second->targets;
      for (const std::string &target : result.targets)
        if (!llvm::is_contained(all, target))
          all.push_back(target);
    }
}

} // namespace

void deduplicate(std::vector<report::Report> &reports) {
  if (reports.size() < 2)
    return;
  mergeTargets(reports);
  const auto keyOf = [](const Diagnostic &each) { return labelOf(each.position, each.message); };
  std::set<std::string> results;
  std::set<Label> errors;
  std::set<Label> warnings;
  for (report::Report &report : reports) {
    dropSeen(report.kernels, results, identityOf);
    dropSeen(report.errors, errors, keyOf);
    dropSeen(report.warnings, warnings, keyOf);
  }
}

} // namespace gpuproof::engine
