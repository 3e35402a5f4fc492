#include "verify/Domain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::verify {
namespace {

using prover::PerAxis;
using smt::Integer;
using smt::Interval;

Interval sizesAlong(const std::optional<ir::Shape> &given, size_t axis, bool isRead, Interval any) {
  if (given && (*given)[axis])
    return Interval::point(*(*given)[axis]);
  return given || isRead ? any : Interval::point(any.low);
}

bool usesClusters(const ir::Kernel &kernel) {
  return reads(kernel, {ir::LaunchValue::ClusterSize}) ||
         llvm::any_of(kernel.values, [](const ir::Instruction &each) {
           return each.opcode == ir::Opcode::MapSharedRank ||
                  groupOf(each) == ir::GroupKind::Cluster;
         });
}

Interval subGroupBitsOf(const ir::Kernel &kernel, const query::Checks &checks) {
  if (kernel.target.subGroupSize || !reads(kernel, {ir::LaunchValue::SubGroupSize}))
    return Interval::point(llvm::Log2_32(kernel.target.subGroupSize.value_or(ir::WarpLanes)));
  const std::optional<unsigned> size = kernel.subGroupSize ? kernel.subGroupSize : checks.warpSize;
  return size && smt::isPowerOfTwo(*size)
             ? Interval::point(llvm::Log2_32(*size))
             : Interval{0, llvm::Log2_32(kernel.target.maxSubGroupSize)};
}

ir::Shape shapeOf(const PerAxis<Interval> &sizes) {
  ir::Shape shape;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (sizes[axis].isPoint())
      shape[axis] = static_cast<uint64_t>(sizes[axis].low);
  return shape;
}

} // namespace

bool reads(const ir::Kernel &kernel, std::initializer_list<ir::LaunchValue> values,
           std::optional<size_t> axis) {
  return llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
    return llvm::any_of(block.instructions, [&](ir::ValueId id) {
      const auto *query = std::get_if<ir::LaunchQuery>(&kernel[id].detail);
      return query != nullptr && !query->isPartOfRank && llvm::is_contained(values, query->value) &&
             (!axis || query->axis == *axis);
    });
  });
}

bool readsIndex(const ir::Kernel &kernel) {
  using enum ir::LaunchValue;
  return reads(kernel, {ThreadId, BlockId, GlobalId});
}

std::variant<prover::Domain, InputError> chooseDomain(const ir::Kernel &kernel,
                                                      const query::Query &query) {
  using ir::LaunchValue;
  const query::LaunchSizes &sizes = query.launch.sizes;
  const ir::Target &target = kernel.target;
  const Integer maxThreadsPerAxis =
      query.launch.isHuge ? Integer{target.maxGrid[0]} * target.maxBlock[0] : INT32_MAX;

  // That a kernel reads no index does not show that one thread runs it.
  const bool isBlind = !sizes.block && !sizes.grid && !sizes.globalSize && !readsIndex(kernel);

  prover::Domain domain;
  Integer fixedThreads = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool isOpen = isBlind && axis == 0;
    bool hasGlobalSize = sizes.globalSize && (*sizes.globalSize)[axis] != 1;
    Interval threads = sizesAlong(
        sizes.block, axis,
        isOpen || hasGlobalSize ||
            reads(kernel, {LaunchValue::ThreadId, LaunchValue::BlockSize, LaunchValue::GlobalId},
                  axis),
        {1, target.maxBlock[axis]});
    const Interval cluster =
        sizesAlong(sizes.cluster, axis, usesClusters(kernel), {1, target.maxClusterBlocks});
    Interval blocks = sizesAlong(
        sizes.grid, axis,
        isOpen || sizes.globalSize || cluster.low > 1 || (axis == 0 && cluster.high > 1) ||
            reads(kernel, {LaunchValue::BlockId, LaunchValue::GridSize, LaunchValue::GlobalId},
                  axis),
        {1, std::min<Integer>(target.maxGrid[axis], maxThreadsPerAxis / threads.low)});
    Interval total = sizesAlong(sizes.globalSize, axis, true, {1, maxThreadsPerAxis});
    blocks = intersect(blocks, threads.isPoint() ? total.preimage(threads.low)
                                                 : Interval::atMost(total.high));
    threads = intersect(threads, Interval::atMost(total.high));
    if (blocks.isEmpty() || threads.isEmpty() || total.high > maxThreadsPerAxis)
      return InputError{kernel.locations[kernel.location].position, kernel.name,
                        sizes.globalSize && total.high <= maxThreadsPerAxis
                            ? InputError::Cause::PartialBlock
                            : InputError::Cause::TooManyThreads};
    if (blocks.high < cluster.low || (blocks.isPoint() && blocks.low % cluster.low != 0))
      return InputError{kernel.locations[kernel.location].position, kernel.name,
                        InputError::Cause::PartialCluster};
    domain.blockSize[axis] = threads;
    domain.gridSize[axis] = intersect(blocks, Interval::atLeast(cluster.low));
    domain.clusterSize[axis] = intersect(cluster, Interval::atMost(blocks.high));
    domain.globalSize[axis] = total;
    domain.globalOffset[axis] =
        sizesAlong(sizes.globalOffset, axis, reads(kernel, {LaunchValue::GlobalOffset}, axis),
                   {0, smt::twoTo(64) - smt::twoTo(31)});
    fixedThreads *= threads.low;
  }
  domain.maxBlockThreads =
      std::max(std::min<Integer>(target.maxBlockThreads, kernel.maxBlockThreads.value_or(UINT_MAX)),
               fixedThreads);
  domain.subGroupBits = subGroupBitsOf(kernel, query.checks);
  domain.dimensions = !reads(kernel, {LaunchValue::Dimensions}) ? Interval::point(3)
                      : sizes.dimensions                        ? Interval::point(*sizes.dimensions)
                                                                : Interval{1, 3};
  for (const ir::Parameter &parameter : kernel.parameters)
    domain.arguments.add(
        parameter.kind == ir::SourceType::Kind::Bool
            ? Interval{0, 1}
            : Interval::ofBits(parameter.width, parameter.kind == ir::SourceType::Kind::Signed));
  return domain;
}

result::Launch launchOf(const prover::Domain &domain) {
  return {.block = shapeOf(domain.blockSize), .grid = shapeOf(domain.gridSize)};
}

} // namespace gpuproof::verify
