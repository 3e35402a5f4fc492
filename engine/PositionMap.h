// Takes a kernel out of its files, so that moving it does not change the question that it poses.
#pragma once

#include "engine/Archive.h"

namespace gpuproof::engine {

/// The verifier is given only the renumbered query. So its answer depends on nothing but that, and
/// holds for any query that is renumbered to the same.
class PositionMap {
public:
  /// Replaces each file and line that the query mentions by its rank among them.
  explicit PositionMap(query::Query &query);

  /// Gives the positions in an answer about the renumbered query their files and lines back.
  void restore(Answer &answer) const;

private:
  using Line = std::pair<std::string, unsigned>;
  std::vector<Line> lines;
};

// These find the positions by reflection, so none can be missed.
void forEachPosition(result::Result &result, llvm::function_ref<void(Position &)> visit);
void forEachPosition(result::Finding &finding, llvm::function_ref<void(Position &)> visit);

} // namespace gpuproof::engine
