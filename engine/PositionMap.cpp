#include "engine/PositionMap.h"

#include "engine/Fields.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gpuproof::engine {
namespace {

template <typename T> void visitPositions(T &value, llvm::function_ref<void(Position &)> visit) {
  auto descend = [&](auto &part) { visitPositions(part, visit); };
  if constexpr (std::is_same_v<T, Position>) {
    visit(value);
  } else if constexpr (std::is_same_v<T, ir::Suppression>) {
    Position accepted{value.directive.file, value.line};
    visit(accepted);
    value.line = accepted.line;
    visit(value.directive);
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const ir::Kernel>>) {
    auto copy = std::make_shared<ir::Kernel>(*value);
    descend(*copy);
    value = std::move(copy);
  } else if constexpr (std::ranges::range<T>) {
    llvm::for_each(value, descend);
  } else if constexpr (requires { value.has_value(); }) {
    if (value)
      descend(*value);
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    std::visit(descend, value);
  } else if constexpr (requires { value.first, value.second; }) {
    descend(value.first);
    descend(value.second);
  } else if constexpr (std::is_class_v<T>) {
    forEachField(value, descend);
  }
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
