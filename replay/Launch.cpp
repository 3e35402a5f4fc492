// Numbers the blocks that run and the threads of a block.
#include "replay/Launch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::replay {
namespace {

uint64_t volumeOf(const Triple &size) {
  return llvm::SaturatingMultiply(llvm::SaturatingMultiply(size[0], size[1]), size[2]);
}

Triple coordinatesOf(uint64_t index, const Triple &size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

bool isWithin(const Triple &index, const Triple &size) {
  return std::ranges::equal(index, size, std::less());
}

} // namespace

Launch::Launch(const Scenario &scenario) : scenario(scenario) {
  for (const ThreadName &name : scenario.focus)
    if (!llvm::is_contained(blocksInFocus, name.block))
      blocksInFocus.push_back(name.block);
}

bool Launch::isValid() const {
  const uint64_t threads = volumeOf(scenario.blockSize);
  return threads != 0 && threads <= UINT16_MAX && volumeOf(scenario.gridSize) != 0 &&
         llvm::all_of(scenario.focus, [&](const ThreadName &name) {
           return isWithin(name.block, scenario.gridSize) &&
                  isWithin(name.thread, scenario.blockSize);
         });
}

uint32_t Launch::blockCount() const {
  return blocksInFocus.empty() ? std::min<uint64_t>(volumeOf(scenario.gridSize), INT32_MAX)
                               : blocksInFocus.size();
}

bool Launch::runsAllBlocks() const { return blockCount() == volumeOf(scenario.gridSize); }

uint32_t Launch::threadCount() const { return volumeOf(scenario.blockSize); }

Triple Launch::blockAt(uint32_t block) const {
  return blocksInFocus.empty() ? coordinatesOf(block, scenario.gridSize) : blocksInFocus[block];
}

Triple Launch::threadAt(uint32_t thread) const { return coordinatesOf(thread, scenario.blockSize); }

uint16_t Launch::numberOfThread(const Triple &thread) const {
  return thread[0] + scenario.blockSize[0] * (thread[1] + scenario.blockSize[1] * thread[2]);
}

uint32_t Launch::numberOfBlock(const Triple &block) const {
  return llvm::find(blocksInFocus, block) - blocksInFocus.begin();
}

uint64_t Launch::query(ir::LaunchQuery query, const ThreadName &name) const {
  const unsigned axis = query.axis;
  switch (query.value) {
  case ir::LaunchValue::ThreadId:
    return name.thread[axis];
  case ir::LaunchValue::BlockId:
    return name.block[axis];
  case ir::LaunchValue::BlockSize:
    return scenario.blockSize[axis];
  case ir::LaunchValue::GridSize:
    return scenario.gridSize[axis];
  case ir::LaunchValue::GlobalOffset:
    return scenario.globalOffset[axis];
  case ir::LaunchValue::GlobalId:
    return name.block[axis] * scenario.blockSize[axis] + name.thread[axis] +
           scenario.globalOffset[axis];
  case ir::LaunchValue::Dimensions:
    return scenario.dimensions;
  case ir::LaunchValue::ClusterSize:
    return scenario.clusterSize[axis];
  case ir::LaunchValue::SubGroupSize:
    return scenario.subGroupSize;
  }
  llvm_unreachable("unknown launch value");
}

} // namespace gpuproof::replay
