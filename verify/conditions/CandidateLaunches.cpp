#include "verify/conditions/CandidateLaunches.h"

#include "prover/obligation/ObligationBuilder.h"
#include "query/Specialize.h"
#include "verify/conditions/EncodedKernel.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using Relation = Condition::Relation;

constexpr int64_t LeastThreads = 4;

/// The lengths of the kernel's shared arrays and its small constants, which blocks tend to match.
std::vector<int64_t> likelySizes(const ir::Kernel &kernel) {
  std::vector<int64_t> sizes;
  for (const ir::Object &object : kernel.objects)
    for (const ir::SourceType *type = &kernel.types[object.type];
         object.space == ir::Space::Shared && type->kind == ir::SourceType::Kind::Array;
         type = &kernel.types[type->element])
      if (uint64_t element = kernel.types[type->element].bytes)
        sizes.push_back(static_cast<int64_t>(type->bytes / element));
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (llvm::is_contained({ir::Opcode::Equal, ir::Opcode::Add, ir::Opcode::Mul},
                             kernel[id].opcode))
        for (ir::ValueId operand : kernel[id].operands)
          if (const auto *bits = std::get_if<ir::Bits>(&kernel[operand].detail);
              bits != nullptr && kernel[operand].opcode == ir::Opcode::Constant &&
              bits->value >= 16 && bits->value <= 1024)
            sizes.push_back(static_cast<int64_t>(bits->value));
  llvm::erase_if(sizes, [](int64_t size) { return size < LeastThreads; });
  return sizes;
}

/// An axis along which a kernel reads only the global id is seldom one of the block's.
bool readsPlaceInBlock(const ir::Kernel &kernel, size_t axis) {
  return llvm::any_of(kernel.values, [&](const ir::Instruction &each) {
    return each.detail ==
           ir::Detail(ir::LaunchQuery{ir::LaunchValue::ThreadId, static_cast<uint8_t>(axis)});
  });
}

/// The length of the shortest array that is subscripted by the thread's place along `axis` alone.
int64_t shortestArrayAlong(const ir::Kernel &kernel, size_t axis) {
  const ir::Detail place = ir::LaunchQuery{ir::LaunchValue::ThreadId, static_cast<uint8_t>(axis)};
  int64_t shortest = INT64_MAX;
  for (const ir::Instruction &check : kernel.values) {
    if (check.opcode != ir::Opcode::CheckIndex ||
        kernel[check.operands[1]].opcode != ir::Opcode::Constant)
      continue;
    const ir::Instruction *index = &kernel[check.operands[0]];
    while (llvm::is_contained({ir::Opcode::ZExt, ir::Opcode::SExt, ir::Opcode::Extract},
                              index->opcode))
      index = &kernel[index->operands[0]];
    if (index->detail == place)
      shortest =
          std::min(shortest, static_cast<int64_t>(kernel[check.operands[1]].as<ir::Bits>().value));
  }
  return shortest;
}

} // namespace

Condition onBlock(size_t axis, Relation relation, std::optional<int64_t> bound) {
  Condition condition{ir::LaunchQuery{ir::LaunchValue::BlockSize, static_cast<uint8_t>(axis)},
                      relation};
  if (bound)
    condition.bound = {{*bound}};
  return condition;
}

CandidateLaunches::CandidateLaunches(const Task &task)
    : proposed(proposeArgumentConditions(task)), task(task), kernel(specialize(task.query)) {
  // A user who writes `any` asks about every size. A host that leaves a size open does not.
  if (task.query.launch.blockOrigin == ir::Origin::User)
    return;
  for (uint8_t axis = 0; axis < 3; ++axis)
    if (!task.domain.blockSize[axis].isPoint() &&
        !isEnumerated(task.query, ir::LaunchQuery{ir::LaunchValue::BlockSize, axis}))
      openAxes.push_back(axis);
}

Conditions CandidateLaunches::blockOf(const CandidateLaunch &launch) const {
  return launch.shape ? exactly(*launch.shape) : Conditions();
}
Conditions CandidateLaunches::argumentsOf(const CandidateLaunch &launch) const {
  Condition row = onBlock(0, Relation::Equal);
  row.bound = {{1, {ir::LaunchQuery{ir::LaunchValue::SubGroupSize, 0}}}};
  return launch.hasSubGroupRows ? Conditions{row} + proposed.shapes : proposed.shapes;
}

bool CandidateLaunches::keepsEveryAccess(const Conditions &conditions) {
  if (!reachable)
    reachable = reachableAccesses({});
  return std::ranges::includes(reachableAccesses(conditions), *reachable);
}

std::set<ir::LocationId> CandidateLaunches::reachableAccesses(const Conditions &conditions) const {
  const EncodedKernel encoded(assuming(task, conditions), Arithmetic::Exact);
  smt::Solver solver(task.environment);
  solver.effort = Effort::Minimal;
  prover::ObligationBuilder builder(*encoded.trace, solver);
  std::set<ir::LocationId> locations;
  for (const prover::Event &event : encoded.trace->events)
    if (ir::LocationId location = encoded.kernel[event.instruction].location;
        event.as<prover::Access>() != nullptr && !locations.contains(location) &&
        !builder.refutes(event.guard, std::nullopt, {event}))
      locations.insert(location);
  return locations;
}

Conditions CandidateLaunches::exactly(const BlockShape &shape) const {
  Conditions conditions;
  for (size_t axis : openAxes)
    conditions.push_back(onBlock(axis, Relation::Equal, shape[axis]));
  return conditions;
}

std::vector<CandidateLaunch> CandidateLaunches::all() const {
  std::vector<CandidateLaunch> launches;
  if (!proposed.shapes.empty() || !proposed.bounds.empty() || !proposed.noWrap.empty())
    launches.emplace_back();
  if (!task.domain.subGroupBits.isPoint() && llvm::is_contained(openAxes, 0)) {
    launches.push_back({.hasSubGroupRows = true});
    for (const int64_t rows : {1, 4, 2})
      for (const int64_t size : {2 * WarpSize, WarpSize})
        if (rows == 1 || llvm::is_contained(openAxes, 1))
          launches.push_back({BlockShape{size, rows, 1}, true});
  }
  const std::vector<int64_t> likely = likelySizes(kernel);
  for (const BlockShape &shape : shapesToTry())
    launches.push_back({.shape = shape,
                        .isSuggested = llvm::is_contained(likely, shape[0] * shape[1] * shape[2]) ||
                                       llvm::is_contained(likely, shape[0])});
  return launches;
}

/// Sizes that the kernel suggests, then the usual ones.
std::vector<BlockShape> CandidateLaunches::shapesToTry() const {
  std::vector<BlockShape> shapes;
  auto offer = [&](const BlockShape &shape) {
    const int64_t threads = shape[0] * shape[1] * shape[2];
    if (threads >= LeastThreads && threads <= task.domain.maxBlockThreads &&
        !llvm::is_contained(shapes, shape))
      shapes.push_back(shape);
  };
  auto add = [&](int64_t first, int64_t others) {
    BlockShape shape{1, 1, 1};
    for (size_t axis : openAxes)
      shape[axis] = axis == openAxes.front() ? first
                    : readsPlaceInBlock(kernel, axis)
                        ? std::min(others, shortestArrayAlong(kernel, axis))
                        : 1;
    offer(shape);
  };
  std::vector<int64_t> likely = likelySizes(kernel);
  if (kernel.subGroupSize)
    for (const int64_t count : {1, 2, 4}) {
      // The ids of a sub-group read all three axes, which says nothing of the block's shape.
      if (openAxes.size() == 3)
        offer({*kernel.subGroupSize, count, 1});
      else if (openAxes.size() == 2)
        add(*kernel.subGroupSize, count);
      else
        add(*kernel.subGroupSize * count, 1);
    }
  for (int64_t size : llvm::ArrayRef(likely).take_front(2))
    add(size, size);
  // A block of less than a warp excuses many a real race, so only the kernel may suggest one.
  for (int64_t size : {256, 16, 1024, 512, 128, 64, 32, 8}) {
    if (size >= WarpSize || openAxes.size() > 1)
      add(size, size);
    if (size == WarpSize)
      add(size, 8);
  }
  for (int64_t size : {64, 32})
    add(size, 4);
  for (int64_t size : likely)
    add(size, size);
  return task.environment.atMost(Limit::BlockShapes, std::move(shapes));
}

} // namespace gpuproof::verify
