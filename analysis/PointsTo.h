// Which objects a value may point into, and which objects each loop may write.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/SmallBitVector.h"

namespace gpuproof::analysis {

/// Indexed by object.
using ObjectSet = llvm::SmallBitVector;

/// Follows addresses through sums, masks and private memory, whatever the path. An
/// address that went through other memory is lost, and what comes back may point anywhere.
class PointsTo {
public:
  explicit PointsTo(const ir::Kernel &kernel);

  llvm::SmallVector<ir::ObjectId, 2> targets(ir::ValueId value) const;
  /// Whether the value is always an address of one of its targets, moved only by `Offset`s.
  bool isPlainAddress(ir::ValueId value) const { return !mayBeOther[value]; }
  /// What `loop`, or else the whole kernel, may write.
  const ObjectSet &written(std::optional<ir::LoopId> loop = std::nullopt) const {
    return loop ? writtenInLoop[*loop] : writtenAnywhere;
  }
  /// The shared objects that other blocks of a cluster may reach.
  const ObjectSet &reachedByPeers() const { return mapped; }

private:
  bool update(const ir::Kernel &kernel, ir::ValueId value);

  ir::Table<ir::ValueId, ObjectSet> sets;
  ir::Table<ir::ValueId, uint8_t> mayBeOther;
  ir::Table<ir::ObjectId, ObjectSet> contents;
  ObjectSet writtenAnywhere;
  ObjectSet mapped;
  ir::Table<ir::LoopId, ObjectSet> writtenInLoop;
};

} // namespace gpuproof::analysis
