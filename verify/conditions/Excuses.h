// Tells a condition that a caller would meet from one that only explains a real fault away.
#pragma once

#include "verify/conditions/Condition.h"

namespace gpuproof::verify {

/// May throw `smt::LimitReached`.
class ExcuseTests {
public:
  explicit ExcuseTests(const Task &task) : task(task) {}

  /// Whether the conditions leave every access reachable, and the host its ordinary sizes.
  bool admit(const Conditions &conditions);

  /// Whether what the threads index by their place stays in bounds under the conditions.
  bool haveRoomForBlock(const Conditions &conditions) const;

  /// Whether the kernel's arrays and code provide for the two warps that the conditions give it:
  /// all stays in bounds, and the second warp writes places of its own.
  bool providesForSecondWarp(const Conditions &conditions, int64_t warpSize) const;

private:
  std::set<ir::LocationId> reachableAccesses(const Conditions &conditions) const;
  bool leavesOrdinarySizes(Conditions conditions) const;

  const Task &task;
  /// With no condition.
  std::optional<std::set<ir::LocationId>> reachable;
};

} // namespace gpuproof::verify
