// Which values lie on the way to an address, a branch or a checked condition.
#pragma once

#include "analysis/PointsTo.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::analysis {

/// All other values are data, which matter only to whether two writes store the same.
class BackwardSlice {
public:
  BackwardSlice(const ir::Kernel &kernel, const PointsTo &pointsTo);

  bool operator()(ir::ValueId value) const { return values[value] != 0; }
  /// Whether the value is passed, as it is, where a copy or a wait takes an event.
  bool isEvent(ir::ValueId value) const { return events.contains(value); }
  /// The private objects from which a relevant value is loaded.
  const ObjectSet &privateObjects() const { return objects; }

private:
  ir::Table<ir::ValueId, uint8_t> values;
  ObjectSet objects;
  llvm::DenseSet<ir::ValueId> events;
};

} // namespace gpuproof::analysis
