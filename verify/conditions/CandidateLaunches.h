// The blocks and arguments that a kernel's caller is likely to choose, where they are open.
#pragma once

#include "verify/conditions/ArgumentConditions.h"

namespace gpuproof::verify {

constexpr int64_t WarpSize = ir::WarpLanes;

using BlockShape = std::array<int64_t, 3>;

/// A block to try.
struct CandidateLaunch {
  /// Empty for any.
  std::optional<BlockShape> shape = {};
  /// Each row of the block is one sub-group, whatever size the device gives those.
  bool hasSubGroupRows = false;
  /// The kernel's arrays or constants point to this shape.
  bool isSuggested = false;
};

Condition onBlock(size_t axis, Condition::Relation relation,
                  std::optional<int64_t> bound = std::nullopt);

/// May throw `smt::LimitReached`.
class CandidateLaunches {
public:
  explicit CandidateLaunches(const Task &task);

  /// The most general first, then the likeliest.
  std::vector<CandidateLaunch> all() const;
  Conditions exactly(const BlockShape &shape) const;
  Conditions blockOf(const CandidateLaunch &launch) const;
  Conditions argumentsOf(const CandidateLaunch &launch) const;
  /// Conditions that make an access unreachable explain nothing.
  bool keepsEveryAccess(const Conditions &conditions);

  const ArgumentConditions proposed;
  /// Those of the block that neither the user nor the host fixes.
  std::vector<size_t> openAxes;

private:
  std::vector<BlockShape> shapesToTry() const;
  std::set<ir::LocationId> reachableAccesses(const Conditions &conditions) const;

  const Task &task;
  const ir::Kernel kernel;
  std::optional<std::set<ir::LocationId>> reachable;
};

} // namespace gpuproof::verify
