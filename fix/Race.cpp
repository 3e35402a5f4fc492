#include "fix/Race.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {
namespace {

bool spansBlocks(const result::Finding &race) {
  return race.witness && race.witness->threads.front().block != race.witness->threads.back().block;
}

} // namespace

Path pathOf(const result::Site &site) {
  Path path;
  path.reserve(site.calls.size() + 1);
  for (const result::Call &call : llvm::reverse(site.calls))
    path.push_back(call.position);
  path.push_back(site.position);
  return path;
}

Race::Race(const result::Finding &finding)
    : earlier(pathOf(finding.primary)),
      later(finding.related.empty() ? earlier : pathOf(finding.related.front())) {
  const bool isPrimaryLater = later < earlier;
  if (isPrimaryLater)
    std::swap(earlier, later);
  if (!finding.witness)
    return;
  const auto &threads = finding.witness->threads;
  for (const auto [primary, other] :
       llvm::zip(threads.front().iterations, threads.back().iterations))
    if (!loop && primary.loop == other.loop && primary.number != other.number) {
      loop = primary.loop;
      goesRoundLoop = earlier == later || isPrimaryLater == (primary.number < other.number);
    }
  const bool runsPrimaryFirst = isPrimaryLater == goesRoundLoop;
  const auto &first =
      runsPrimaryFirst || finding.related.empty() ? finding.primary.step : finding.related[0].step;
  startsWithCopy = first && first->isCopy();
}

bool isRace(const result::Finding &finding) {
  return finding.kind == result::FindingKind(ir::Check::Race);
}

bool isCurable(const result::Finding &finding) {
  return isRace(finding) && finding.severity == result::Severity::Error && !spansBlocks(finding) &&
         !Race(finding).startsWithCopy;
}

bool isAlike(const result::Finding &a, const result::Finding &b) {
  if (!isRace(a) || !isRace(b))
    return a.kind == b.kind && pathOf(a.primary) == pathOf(b.primary);
  const Race first(a);
  const Race second(b);
  return first.earlier == second.earlier && first.later == second.later &&
         spansBlocks(a) == spansBlocks(b);
}

bool hasFinding(const result::Result &result, const result::Finding &finding) {
  return llvm::any_of(result.findings, [&](const result::Finding &other) {
    return other.severity == finding.severity && isAlike(other, finding);
  });
}

} // namespace gpuproof::fix
