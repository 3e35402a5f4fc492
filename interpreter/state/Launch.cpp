#include "interpreter/state/Launch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::interpreter {
namespace {

constexpr uint64_t MaxThreadsTogether = uint64_t{1} << 16;
constexpr uint64_t MaxBlocksPerCluster = 64;

uint64_t volumeOf(const Triple &size) {
  return llvm::SaturatingMultiply(llvm::SaturatingMultiply(size[0], size[1]), size[2]);
}

Triple coordinatesOf(uint64_t index, const Triple &size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

uint64_t indexOf(const Triple &coordinates, const Triple &size) {
  return coordinates[0] + size[0] * (coordinates[1] + size[1] * coordinates[2]);
}

template <typename Operation> Triple alongAxes(const Triple &a, Operation apply, const Triple &b) {
  return {apply(a[0], b[0]), apply(a[1], b[1]), apply(a[2], b[2])};
}

bool isWithin(const Triple &index, const Triple &size) {
  return std::ranges::equal(index, size, std::less());
}

} // namespace

Launch::Launch(const Scenario &scenario) : scenario(scenario) {
  if (!isValid())
    return;
  clusterVolume = volumeOf(scenario.clusterSize);
  clusters = clusterAround(scenario.gridSize);
  for (const ThreadName &name : scenario.focus)
    if (!llvm::is_contained(chosen, clusterAround(name.block)))
      chosen.push_back(clusterAround(name.block));
}

bool Launch::isValid() const {
  const auto isAtMost = [](const Triple &size, uint64_t most) {
    return volumeOf(size) != 0 && volumeOf(size) <= most;
  };
  return isAtMost(scenario.blockSize, UINT16_MAX) && isAtMost(scenario.gridSize, UINT64_MAX) &&
         isAtMost(scenario.clusterSize, MaxBlocksPerCluster) &&
         alongAxes(scenario.gridSize, std::modulus(), scenario.clusterSize) == Triple() &&
         llvm::isPowerOf2_32(scenario.subGroupSize) &&
         llvm::all_of(scenario.focus, [&](const ThreadName &name) {
           return isWithin(name.block, scenario.gridSize) &&
                  isWithin(name.thread, scenario.blockSize);
         });
}

Triple Launch::clusterAround(const Triple &block) const {
  return alongAxes(block, std::divides(), scenario.clusterSize);
}

uint32_t Launch::clusterCount() const {
  return chosen.empty() ? std::min<uint64_t>(volumeOf(clusters), INT32_MAX / clusterVolume)
                        : chosen.size();
}

bool Launch::runsAllBlocks() const { return clusterCount() == volumeOf(clusters); }

bool Launch::canRunTogether() const {
  return volumeOf(scenario.gridSize) <= MaxThreadsTogether / threadCount();
}

void Launch::widen() {
  const std::vector<Triple> inFocus = chosen;
  for (uint64_t index = 0; index < volumeOf(clusters); ++index)
    if (!llvm::is_contained(inFocus, coordinatesOf(index, clusters)))
      chosen.push_back(coordinatesOf(index, clusters));
}

uint32_t Launch::threadCount() const { return volumeOf(scenario.blockSize); }

Triple Launch::blockAt(uint32_t block) const {
  const Triple cluster =
      chosen.empty() ? coordinatesOf(clusterOf(block), clusters) : chosen[clusterOf(block)];
  return alongAxes(alongAxes(cluster, std::multiplies(), scenario.clusterSize), std::plus(),
                   coordinatesOf(rankOf(block), scenario.clusterSize));
}

Triple Launch::threadAt(uint32_t thread) const { return coordinatesOf(thread, scenario.blockSize); }

uint16_t Launch::numberOfThread(const Triple &thread) const {
  return indexOf(thread, scenario.blockSize);
}

uint32_t Launch::numberOfBlock(const Triple &block) const {
  return (llvm::find(chosen, clusterAround(block)) - chosen.begin()) * clusterVolume +
         indexOf(alongAxes(block, std::modulus(), scenario.clusterSize), scenario.clusterSize);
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

} // namespace gpuproof::interpreter
