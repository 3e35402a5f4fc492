// Keeps what several files have in common, by way of a header, from being said several times.
#include "engine/Repeats.h"

#include "engine/Archive.h"
#include "engine/Placement.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gpuproof::engine {
namespace {

/// A name or a message, at a place that is the same for every spelling of its path.
using Label = std::pair<ir::Position, std::string>;

Label labelOf(ir::Position position, std::string text) {
  position.file = frontend::canonicalPath(position.file);
  return {std::move(position), std::move(text)};
}

/// All that a result says, but for what it cost.
std::string identityOf(verify::Result result) {
  result.seconds = 0;
  result.statistics = {};
  Answer answer = std::move(result);
  canonicalize(answer);
  return pack(answer);
}

/// Repeats within one list stay.
template <typename T, typename Key, typename KeyOf>
void dropSeen(std::vector<T> &list, std::set<Key> &seen, KeyOf keyOf) {
  std::set<Key> own;
  std::erase_if(list, [&](const T &each) { return seen.contains(*own.insert(keyOf(each)).first); });
  seen.merge(own);
}

void dropUnusedTemplates(std::vector<report::Report> &reports) {
  std::set<Label> instantiated;
  for (const report::Report &report : reports)
    for (const verify::Result &result : report.kernels)
      if (const size_t end = result.name.find('<'); end != std::string::npos)
        instantiated.insert(labelOf(result.position, result.name.substr(0, end)));
  for (report::Report &report : reports)
    std::erase_if(report.kernels, [&](const verify::Result &result) {
      return result.verdict == verify::Verdict::Unknown &&
             instantiated.contains(labelOf(result.position, result.name));
    });
}

} // namespace

void dropParts(llvm::MutableArrayRef<Unit> units) {
  std::set<std::string> included;
  for (const Unit &unit : units)
    included.insert(unit.included.begin(), unit.included.end());
  const auto isPart = [&](const Unit &unit) {
    return unit.mayBePart && included.contains(unit.path);
  };
  std::set<Label> launched;
  std::set<std::string> loaded;
  for (const Unit &whole : llvm::make_filter_range(units, std::not_fn(isPart))) {
    for (const verify::Result &result : whole.report.kernels)
      if (!result.launchedAt.empty())
        launched.insert(labelOf(result.position, result.name));
    if (whole.report.errors.empty() && !whole.report.kernels.empty())
      loaded.insert(whole.included.begin(), whole.included.end());
  }
  for (Unit &part : llvm::make_filter_range(units, isPart)) {
    report::Report &report = part.report;
    std::erase_if(report.kernels, [&](const verify::Result &result) {
      return result.launchedAt.empty() && launched.contains(labelOf(result.position, result.name));
    });
    if (loaded.contains(part.path) && !report.errors.empty())
      report.warnings.emplace_back(std::exchange(report.errors, {}).front())
          .message.insert(0, "this file compiles only where another includes it: ");
  }
}

void dropRepeats(std::vector<report::Report> &reports) {
  if (reports.size() < 2)
    return;
  const auto keyOf = [](const frontend::Diagnostic &each) {
    return labelOf(each.position, each.message);
  };
  std::set<std::string> results;
  std::set<Label> errors;
  std::set<Label> warnings;
  for (report::Report &report : reports) {
    dropSeen(report.kernels, results, identityOf);
    dropSeen(report.errors, errors, keyOf);
    dropSeen(report.warnings, warnings, keyOf);
  }
  dropUnusedTemplates(reports);
}

} // namespace gpuproof::engine
