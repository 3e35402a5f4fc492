#include "engine/PositionMap.h"

#include "engine/Fields.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gpuproof::engine {
namespace {

template <typename T> void visitPositions(T &value, llvm::function_ref<void(Position &)> visit) {
  forEachPart(value, llvm::makeVisitor([&](Position &at) { visit(at); },
                                       [&](ir::Suppression &suppression) {
                                         Position accepted{suppression.directive.file,
                                                           suppression.line};
                                         visit(accepted);
                                         suppression.line = accepted.line;
                                         visit(suppression.directive);
                                       }));
}

} // namespace

PositionMap::PositionMap(query::Query &query) {
  // Rank 0 is for a position that is nowhere.
  std::set<Line> mentioned = {{}};
  visitPositions(query, [&](Position &at) { mentioned.emplace(at.file, at.line); });
  lines.assign(mentioned.begin(), mentioned.end());
  auto rankOf = [&](const Line &line) { return llvm::lower_bound(lines, line) - lines.begin(); };
  visitPositions(query, [&](Position &at) {
    at.line = rankOf({at.file, at.line});
    at.file = std::to_string(rankOf({at.file, 0}));
  });
}

void PositionMap::restore(Answer &answer) const {
  visitPositions(answer, [&](Position &at) { std::tie(at.file, at.line) = lines.at(at.line); });
}

void forEachPosition(result::Result &result, llvm::function_ref<void(Position &)> visit) {
  visitPositions(result, visit);
}

void forEachPosition(result::Finding &finding, llvm::function_ref<void(Position &)> visit) {
  visitPositions(finding, visit);
}

} // namespace gpuproof::engine
