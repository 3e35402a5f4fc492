#include "verify/conditions/CandidateLaunches.h"

#include "query/Specialize.h"
#include "verify/conditions/Capacities.h"
#include "verify/conditions/Derivation.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using Relation = Condition::Relation;

constexpr int64_t LeastThreads = 4;
constexpr int64_t UsualTileSide = 16;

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

CandidateLaunches::CandidateLaunches(const Task &task, llvm::ArrayRef<Failure> failures)
    : inputs(task), proposed(proposeArgumentConditions(task, inputs)), excuses(task), task(task),
      kernel(specialize(task.query)) {
  learnFrom(failures);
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
  return (launch.hasSubGroupRows ? Conditions{row} : Conditions()) + proposed.shapes + learned;
}

const EncodedKernel &CandidateLaunches::encoded() {
  return encoding ? *encoding
                  : encoding.emplace(assuming(task, proposed.shapes), Arithmetic::Unbounded);
}

bool CandidateLaunches::learnFrom(llvm::ArrayRef<Failure> failures) {
  Conditions derived;
  for (const Failure &failure : failures)
    if (!llvm::is_contained(examined, failure))
      derived = derived + deriveConditions(task, encoded(), inputs, examined.emplace_back(failure));
  std::erase_if(derived, [&, known = proposed.shapes + learned + rejected](const Condition &each) {
    return llvm::is_contained(known, each);
  });
  const size_t before = learned.size();
  if (derived.size() > 1 && excuses.admit(learned + derived))
    learned = learned + derived;
  else
    for (const Condition &condition : derived)
      (excuses.admit(learned + Conditions{condition}) ? learned : rejected).push_back(condition);
  return learned.size() > before;
}

void CandidateLaunches::assumePurity() { learned = learned + derivePurity(*task.query.kernel); }

std::optional<int64_t> CandidateLaunches::cooperatingLanes() const {
  const bool cooperates = llvm::any_of(kernel.values, [](const ir::Instruction &each) {
    return each.opcode == ir::Opcode::Collective &&
           (groupOf(each) == ir::GroupKind::Lanes || groupOf(each) == ir::GroupKind::SubGroup);
  });
  return cooperates ? warpSize() : std::nullopt;
}

std::optional<int64_t> CandidateLaunches::warpSize() const {
  if (kernel.subGroupSize)
    return *kernel.subGroupSize;
  const smt::Interval bits = task.domain.subGroupBits;
  return bits.isPoint() ? std::optional(int64_t{1} << bits.low) : std::nullopt;
}

bool CandidateLaunches::isTooSmall(const CandidateLaunch &launch) const {
  const auto withSubGroupsOf = [&](int64_t lanes) {
    return proposed.shapes + learned +
           Conditions{
               {ir::LaunchQuery{ir::LaunchValue::SubGroupSize, 0}, Relation::Equal, {{lanes}}}};
  };
  if (const auto &[x, y, z] = task.domain.blockSize; launch.hasSubGroupRows && x.isPoint()) {
    const auto half = static_cast<int64_t>(x.low / 2);
    return y.high * z.high == 1 && excuses.providesForSecondWarp(withSubGroupsOf(half), half);
  }
  const int64_t warp = warpSize().value_or(WarpSize);
  if (!launch.shape && !(launch.hasSubGroupRows && openAxes.size() == 1))
    return false;
  BlockShape shape = launch.shape.value_or(BlockShape{warp, 1, 1});
  if (launch.hasSubGroupRows)
    shape[0] = warp;
  int64_t threads = 1;
  for (size_t axis = 0; axis < 3; ++axis)
    threads *= llvm::is_contained(openAxes, axis)
                   ? shape[axis]
                   : static_cast<int64_t>(task.domain.blockSize[axis].low);
  if (threads < cooperatingLanes().value_or(0))
    return true;
  const Conditions others = warpSize() ? proposed.shapes + learned : withSubGroupsOf(warp);
  return threads < 2 * warp &&
         llvm::any_of(
             openAxes,
             [&](size_t axis) {
               BlockShape wider = shape;
               wider[axis] *= llvm::divideCeilSigned(2 * warp, threads);
               return excuses.providesForSecondWarp(exactly(wider) + others, warp);
             });
}

Conditions CandidateLaunches::exactly(const BlockShape &shape) const {
  Conditions conditions;
  for (size_t axis : openAxes)
    conditions.push_back(onBlock(axis, Relation::Equal, shape[axis]));
  return conditions;
}

std::vector<CandidateLaunch> CandidateLaunches::all() {
  std::vector<CandidateLaunch> launches;
  if (!argumentsOf({}).empty() || !proposed.bounds.empty() || !proposed.noWrap.empty())
    launches.emplace_back();
  if (const smt::Interval width = task.domain.blockSize[0];
      !warpSize() && width.isPoint() && width.low >= WarpSize && smt::isPowerOfTwo(width.low))
    launches.push_back({.hasSubGroupRows = true});
  if (!warpSize() && llvm::is_contained(openAxes, 0)) {
    launches.push_back({.hasSubGroupRows = true});
    for (const int64_t rows : {1, 4, 2})
      for (const int64_t size : {2 * WarpSize, WarpSize})
        if (rows == 1 || llvm::is_contained(openAxes, 1))
          launches.push_back({BlockShape{size, rows, 1}, true});
  }
  for (const BlockShape &shape : shapesToTry())
    launches.push_back({shape});
  const std::vector<int64_t> likely = likelySizes(kernel);
  for (CandidateLaunch &launch : launches)
    if (const std::optional<BlockShape> shape = launch.shape)
      launch.isSuggested = llvm::is_contained(likely, (*shape)[0] * (*shape)[1] * (*shape)[2]) ||
                           llvm::is_contained(likely, (*shape)[0]);
  return launches;
}

/// Sizes that the kernel suggests, then the usual ones.
std::vector<BlockShape> CandidateLaunches::shapesToTry() {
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
  if (openAxes.size() > 1) {
    const auto largest = largestBlock(encoded());
    BlockShape roomiest{1, 1, 1};
    for (size_t axis : openAxes)
      roomiest[axis] = largest[axis].value_or(1);
    // Threads may store the same value twice, so the usual tile can be right where rows overlap.
    if (roomiest[0] < UsualTileSide)
      add(UsualTileSide, UsualTileSide);
    if (llvm::all_of(openAxes, [&](size_t axis) {
          return largest[axis] || !readsPlaceInBlock(kernel, axis);
        }))
      offer(roomiest);
    // A kernel that tells its threads apart only along a later axis has blocks that are columns.
    if (!readsPlaceInBlock(kernel, openAxes.front()))
      add(1, 2 * WarpSize);
  }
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
