// Numbers the blocks that run and the threads of a block.
#pragma once

#include "interpreter/Interpreter.h"

namespace gpuproof::interpreter {

/// Clusters are numbered in the order in which they start, blocks by cluster and then by rank, and
/// threads by their linear id.
class Launch {
public:
  explicit Launch(const Scenario &scenario);

  /// Whether the sizes are usable and the threads in focus exist.
  bool isValid() const;

  uint32_t clusterCount() const;
  bool runsAllBlocks() const;
  /// Whether the grid is small enough for all its blocks to be under way at once.
  bool canRunTogether() const;
  /// Lets the clusters that are not in focus run as well, given `canRunTogether`.
  void widen();

  uint32_t blocksPerCluster() const { return clusterVolume; }
  uint32_t clusterOf(uint32_t block) const { return block / clusterVolume; }
  uint32_t rankOf(uint32_t block) const { return block % clusterVolume; }
  uint32_t threadCount() const;
  Triple blockAt(uint32_t block) const;
  Triple threadAt(uint32_t thread) const;
  uint16_t numberOfThread(const Triple &thread) const;
  /// Of a block in focus.
  uint32_t numberOfBlock(const Triple &block) const;

  uint64_t query(ir::LaunchQuery query, const ThreadName &name) const;

private:
  Triple clusterAround(const Triple &block) const;

  const Scenario &scenario;
  uint32_t clusterVolume = 1;
  /// The size of the grid, in clusters.
  Triple clusters = {};
  /// Empty if all run, in their natural order.
  std::vector<Triple> chosen;
};

} // namespace gpuproof::interpreter
