#include "verify/launch/Requirements.h"

#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using query::Expression;
using query::LaunchCall;
using result::LaunchRule;

uint64_t leftOf(uint64_t sharedBytes, const ir::Kernel &kernel) {
  return sharedBytes - std::min(sharedBytes, staticSharedBytesOf(kernel));
}

class RequirementList {
public:
  explicit RequirementList(const ir::Kernel &kernel) : kernel(kernel), target(kernel.target) {}

  void addDirectives(const LaunchCall &call) {
    addEqual(LaunchRule::BlockDirective, call.block, kernel.block);
    addEqual(LaunchRule::GridDirective, call.grid, kernel.grid);
  }

  void addEqual(LaunchRule rule, const LaunchCall::Sizes &sizes,
                const std::optional<ir::Shape> &shape) {
    for (uint8_t axis = 0; shape && axis < 3; ++axis)
      if ((*shape)[axis])
        list.push_back({rule, asComputed(sizes[axis]), Equal, *(*shape)[axis], axis});
  }

  void addBlock(const LaunchCall::Sizes &block) {
    for (uint8_t axis = 0; axis < 3; ++axis)
      list.push_back({LaunchRule::SomeThreads, asComputed(block[axis]), AtLeast, 1, axis});
    if (kernel.maxBlockThreads)
      addProduct(LaunchRule::LaunchBounds, block, *kernel.maxBlockThreads);
    addProduct(LaunchRule::BlockThreads, block, target.maxBlockThreads);
    for (uint8_t axis = 0; axis < 3; ++axis)
      if (target.maxBlock[axis] < target.maxBlockThreads)
        list.push_back(
            {LaunchRule::BlockSize, asComputed(block[axis]), AtMost, target.maxBlock[axis], axis});
  }

  void addGrid(const LaunchCall::Sizes &grid, const LaunchCall::Sizes &block) {
    for (uint8_t axis = 0; axis < 3; ++axis)
      list.push_back({LaunchRule::SomeBlocks, asComputed(grid[axis]), AtLeast, 1, axis});
    // Along y and z the device's own limits are lower.
    addProduct(LaunchRule::CoveredThreads, {grid[0], block[0]}, INT32_MAX);
    for (uint8_t axis = 0; axis < 3; ++axis)
      list.push_back(
          {LaunchRule::GridSize, asComputed(grid[axis]), AtMost, target.maxGrid[axis], axis});
  }

  void addCluster(const LaunchCall &call) {
    LaunchCall::Sizes cluster = call.cluster;
    const auto isOne = [](const Expression &size) { return size.asConstant() == 1U; };
    if (!llvm::all_of(cluster, isOne) && cluster[0].asConstant())
      addEqual(LaunchRule::RequiredCluster, cluster, kernel.cluster);
    for (size_t axis = 0; kernel.cluster && axis < 3; ++axis)
      if ((*kernel.cluster)[axis])
        cluster[axis] = query::constant(32, *(*kernel.cluster)[axis]);
    if (llvm::any_of(cluster, [](const auto &size) { return size.asConstant().value_or(0) == 0; }))
      return;
    addProduct(LaunchRule::ClusterBlocks, cluster, target.maxClusterBlocks);
    if (!call.hasNonPortableClusters)
      addProduct(LaunchRule::PortableCluster, cluster, ir::PortableClusterBlocks);
    for (uint8_t axis = 0; axis < 3; ++axis)
      if (!isOne(cluster[axis]))
        list.push_back({LaunchRule::WholeClusters, asComputed(call.grid[axis]), MultipleOf,
                        *cluster[axis].asConstant(), axis});
  }

  void addSharedMemory(const LaunchCall &call) {
    const uint64_t room = roomForDynamicShared(kernel);
    const uint64_t granted = std::max(leftOf(ir::DefaultSharedBytes, kernel), call.optedInBytes);
    list.push_back({LaunchRule::SharedMemory, call.sharedBytes, AtLeast, 0});
    list.push_back({LaunchRule::SharedMemory, call.sharedBytes, AtMost, room});
    // Of a size that varies the lower limit tells more, and of a constant the one that stays.
    if (granted < room)
      list.insert(list.end() - (call.sharedBytes.asConstant() ? 0 : 1),
                  {LaunchRule::SharedOptIn, call.sharedBytes, AtMost, granted});
  }

  std::vector<Requirement> list;

private:
  using enum Requirement::Relation;

  void addProduct(LaunchRule rule, llvm::ArrayRef<Expression> sizes, uint64_t limit) {
    std::optional<Expression> product;
    for (const Expression &size : sizes)
      if (size.asConstant() != 1U)
        product = product ? binary(Opcode::Mul, *product, asComputed(size), ir::NoWrap::Signed)
                          : asComputed(size);
    if (product)
      list.push_back({rule, std::move(*product), AtMost, limit});
  }

  const ir::Kernel &kernel;
  const ir::Target &target;
};

} // namespace

Expression Requirement::condition() const {
  const Expression bound = query::constant(64, limit);
  switch (relation) {
  case Relation::AtLeast:
    return negation(binary(Opcode::SLess, amount, bound));
  case Relation::AtMost:
    return negation(binary(Opcode::SLess, bound, amount));
  case Relation::Equal:
    return binary(Opcode::Equal, amount, bound);
  case Relation::MultipleOf:
    return binary(Opcode::Equal, binary(Opcode::SRem, amount, bound), query::constant(64, 0));
  }
  llvm_unreachable("invalid relation");
}

std::vector<Requirement> requirementsOf(const ir::Kernel &kernel, const LaunchCall &call) {
  RequirementList requirements(kernel);
  requirements.addEqual(LaunchRule::RequiredBlock, call.block, kernel.requiredBlock);
  requirements.addDirectives(call);
  // OpenCL leaves the other limits to the device.
  if (kernel.target.language == ir::Language::OpenCL)
    return std::move(requirements.list);
  requirements.addBlock(call.block);
  requirements.addGrid(call.grid, call.block);
  requirements.addCluster(call);
  requirements.addSharedMemory(call);
  return std::move(requirements.list);
}

std::vector<Requirement> requirementsOf(const ir::Kernel &kernel, const query::LaunchSizes &sizes) {
  // A size that is not given is taken to be one that the device accepts.
  const auto sizesOf = [](const std::optional<ir::Shape> &given, const ir::Shape &otherwise) {
    LaunchCall::Sizes all;
    for (const auto [size, own, other] : llvm::zip(all, given.value_or(ir::Shape()), otherwise))
      size = query::constant(32, own.value_or(other.value_or(1)));
    return all;
  };
  const LaunchCall::Sizes block = sizesOf(sizes.block, kernel.requiredBlock.value_or(ir::Shape()));
  RequirementList requirements(kernel);
  requirements.addEqual(LaunchRule::RequiredBlock, block, kernel.requiredBlock);
  // OpenCL leaves the other limits to the device.
  if (kernel.target.language == ir::Language::Cuda && (sizes.block || sizes.grid)) {
    requirements.addBlock(block);
    requirements.addGrid(sizesOf(sizes.grid, {}), block);
    llvm::erase_if(requirements.list,
                   [](const Requirement &each) { return each.rule == LaunchRule::CoveredThreads; });
  }
  return std::move(requirements.list);
}

Expression asComputed(const Expression &size) {
  if (const std::optional<uint64_t> bits = size.asConstant())
    return query::constant(64, *bits);
  if (size.opcode == Opcode::Extract && size.operands[0].width == 64)
    return size.operands[0];
  return {Opcode::SExt, 64, {size}};
}

uint64_t staticSharedBytesOf(const ir::Kernel &kernel) {
  llvm::SetVector<ir::ObjectId> used;
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel[id].opcode == Opcode::Address)
        used.insert(kernel[id].as<ir::ObjectId>());
  uint64_t bytes = 0;
  for (const ir::ObjectId id : used)
    if (kernel.objects[id].space == ir::Space::Shared)
      bytes += kernel.objects[id].bytes.value_or(0);
  return bytes;
}

uint64_t roomForDynamicShared(const ir::Kernel &kernel) {
  return leftOf(kernel.target.maxSharedBytes.value_or(UINT32_MAX), kernel);
}

} // namespace gpuproof::verify
