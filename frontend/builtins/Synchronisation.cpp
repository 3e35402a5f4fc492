#include "frontend/builtins/Synchronisation.h"

namespace gpuproof::frontend {
namespace {

using ir::GroupKind;
using ir::LaunchValue;
using ir::MemoryOrder;
using AlongAxis = llvm::function_ref<ValueId(unsigned axis)>;

ValueId rankPart(Builder &b, LaunchValue value, unsigned axis, unsigned width) {
  if (axis != 0)
    return b.resize(b.launch({value, static_cast<uint8_t>(axis), /*isPartOfRank=*/true}, 32),
                    width);
  const ValueId x = b.launch(value, axis, 32);
  b.keepAlive(x);
  return b.resize(x, width);
}

auto partsOf(Builder &b, LaunchValue value, unsigned width = 32) {
  return [&b, value, width](unsigned axis) { return rankPart(b, value, axis, width); };
}

ValueId linearise(Builder &b, AlongAxis index, AlongAxis size) {
  ValueId rank = index(2);
  for (unsigned axis = 2; axis-- > 0;) {
    const ValueId rows = b.binary(Opcode::Mul, rank, size(axis));
    rank = b.binary(Opcode::Add, rows, index(axis));
  }
  return rank;
}

ValueId volume(Builder &b, AlongAxis size) {
  ValueId product = size(0);
  for (unsigned axis = 1; axis < 3; ++axis)
    product = b.binary(Opcode::Mul, product, size(axis));
  return product;
}

/// The size of the block, rounded up.
ValueId threadsOfFullWarps(Builder &b) {
  const ValueId lanes = b.constant(32, ir::WarpLanes);
  const ValueId padded = b.binary(Opcode::Add, blockThreads(b), b.constant(32, ir::WarpLanes - 1));
  return b.binary(Opcode::Mul, b.binary(Opcode::UDiv, padded, lanes), lanes);
}

ValueId isMultipleOf(Builder &b, ValueId value, uint64_t factor) {
  const ValueId rest = b.binary(Opcode::URem, value, b.constantLike(value, factor));
  return b.equal(rest, b.constantLike(value, 0));
}

// PTX ISA: "cp.async" and "cp.async.bulk".
void checkSizes(Builder &b, ir::CopyInstruction instruction, ValueId bytes, ValueId sourceBytes) {
  if (instruction == ir::CopyInstruction::CpAsyncBulk)
    checkCopySize(b, ir::Rule::BulkCopySize, bytes, 16);
  if (instruction != ir::CopyInstruction::CpAsync)
    return;
  ValueId isLegal = b.constant(1, 0);
  for (const uint64_t size : {4, 8, 16})
    isLegal = b.binary(Opcode::Or, isLegal, b.equal(bytes, b.constant(64, size)));
  b.emit(Opcode::CheckOperand, 0, {isLegal, bytes}, ir::Rule::CopySize);
  b.emit(Opcode::CheckOperand, 0,
         {b.complement(b.less(bytes, sourceBytes, /*isSigned=*/false)), sourceBytes},
         ir::Rule::CopySourceSize);
}

Counter commitsOf(ir::Completion completion) {
  return completion == ir::Completion::Group ? Counter::Commits : Counter::BulkCommits;
}

/// By C11's numbers, in which `consume` is 1 and counts as `acquire`.
constexpr std::array C11Orders{MemoryOrder::Relaxed,        MemoryOrder::Acquire,
                               MemoryOrder::Acquire,        MemoryOrder::Release,
                               MemoryOrder::AcquireRelease, MemoryOrder::AcquireRelease};

Scalars chooseOrder(Builder &b, ValueId order, llvm::function_ref<Scalars(MemoryOrder)> lower,
                    size_t number) {
  if (number == 0)
    return lower(MemoryOrder::Relaxed);
  return b.choose(
      b.equal(order, b.constantLike(order, number)), [&] { return lower(C11Orders[number]); },
      [&] { return chooseOrder(b, order, lower, number - 1); });
}

MemoryOrder orderWith(bool acquires, bool releases) {
  if (acquires)
    return releases ? MemoryOrder::AcquireRelease : MemoryOrder::Acquire;
  return releases ? MemoryOrder::Release : MemoryOrder::Relaxed;
}

} // namespace

ValueId threadRank(Builder &b) {
  return linearise(b, partsOf(b, LaunchValue::ThreadId), partsOf(b, LaunchValue::BlockSize));
}

ValueId blockThreads(Builder &b) { return volume(b, partsOf(b, LaunchValue::BlockSize)); }

ValueId laneId(Builder &b) {
  const ValueId rank = threadRank(b);
  return b.binary(Opcode::URem, rank, b.constant(32, ir::WarpLanes));
}

ValueId blockRank(Builder &b) {
  return linearise(b, partsOf(b, LaunchValue::BlockId, 64), partsOf(b, LaunchValue::GridSize, 64));
}

ValueId gridBlocks(Builder &b) { return volume(b, partsOf(b, LaunchValue::GridSize, 64)); }

ValueId rankInCluster(Builder &b) {
  const auto size = partsOf(b, LaunchValue::ClusterSize);
  const auto index = [&](unsigned axis) {
    const ValueId block = rankPart(b, LaunchValue::BlockId, axis, 32);
    return b.binary(Opcode::URem, block, size(axis));
  };
  return linearise(b, index, size);
}

ValueId clusterBlocks(Builder &b) { return volume(b, partsOf(b, LaunchValue::ClusterSize)); }

void emitBarrier(Builder &b, GroupKind group, ValueId members) {
  Scalars operands{b.constant(32, ir::FenceAll)};
  if (hasMembers(group))
    operands.push_back(members);
  b.emit(Opcode::Barrier, 0, operands,
         group == GroupKind::Block ? ir::Detail() : ir::Detail(group));
}

void emitNumberedBarrier(Builder &b, ir::NamedBarrierKind kind, ValueId number,
                         std::optional<ValueId> threads) {
  const auto ofBlock = [&] {
    b.emit(Opcode::Barrier, 0, {b.constant(32, ir::FenceAll)},
           kind.isAligned ? ir::Detail() : ir::Unaligned());
    return Scalars{};
  };
  const auto named = [&] {
    b.emit(Opcode::CheckOperand, 0,
           {b.less(number, b.constant(32, ir::NamedBarriers), /*isSigned=*/false), number},
           ir::Rule::BarrierNumber);
    if (threads)
      b.emit(Opcode::CheckOperand, 0, {isMultipleOf(b, *threads, ir::WarpLanes), *threads},
             ir::Rule::BarrierCount);
    b.emit(Opcode::NamedBarrier, 0, {number, threads ? *threads : threadsOfFullWarps(b)}, kind);
    return Scalars{};
  };
  // A number that is an argument becomes a constant only later.
  b.choose(threads ? b.constant(1, 0) : b.equal(number, b.constant(32, 0)), ofBlock, named);
}

ValueId emitCollective(Builder &b, ir::Collective kind, unsigned width,
                       llvm::ArrayRef<ValueId> operands) {
  return b.emit(Opcode::Collective, width, operands, kind);
}

void emitAgree(Builder &b, GroupKind group, llvm::ArrayRef<ValueId> operands) {
  emitCollective(b, {group, ir::CollectiveKind::Agree}, 0, operands);
}

void emitMatrixSync(Builder &b) {
  const ValueId all = b.constant(32, ir::WarpLanes);
  const ValueId warp = b.binary(Opcode::UDiv, threadRank(b), all);
  const ValueId rest = b.emit(Opcode::Sub, 32, {blockThreads(b), b.binary(Opcode::Mul, warp, all)});
  b.emit(Opcode::CheckOperand, 0, {b.complement(b.less(rest, all, /*isSigned=*/true)), rest},
         ir::Rule::MatrixLanes);
  emitAgree(b, GroupKind::SubGroup, {all});
}

ValueId emitReduce(Builder &b, GroupKind group, ValueId members, ir::AtomicOperation combination,
                   ValueId value) {
  return emitCollective(b, {group, ir::CollectiveKind::Reduce, combination}, b.widthOf(value),
                        {members, value});
}

ValueId emitCountingBarrier(Builder &b, ir::AtomicOperation combination, ValueId vote) {
  const ValueId none = b.constant(32, 0);
  const ValueId result = emitReduce(b, GroupKind::Block, none, combination, vote);
  emitBarrier(b, GroupKind::Block, none);
  return result;
}

ValueId activeLanes(Builder &b) {
  return emitCollective(b, {GroupKind::Lanes, ir::CollectiveKind::Active}, 32, {b.constant(32, 0)});
}

Scalars withOrder(Builder &b, ValueId order, llvm::function_ref<Scalars(MemoryOrder)> lower) {
  return chooseOrder(b, order, lower, C11Orders.size() - 1);
}

ValueId emitAtomic(Builder &b, ir::AtomicAccess access, unsigned width,
                   llvm::ArrayRef<ValueId> operands) {
  access.order = orderWith(acquires(access.order) && access.operation != ir::AtomicOperation::Store,
                           releases(access.order) && access.operation != ir::AtomicOperation::Load);
  return b.emit(Opcode::Atomic, width, operands, access);
}

ValueId emitCompareExchange(Builder &b, ir::Ordering success, MemoryOrder failure,
                            llvm::ArrayRef<ValueId> operands) {
  using enum ir::AtomicOperation;
  const unsigned width = b.widthOf(operands[1]);
  const MemoryOrder either =
      orderWith(acquires(success.order) && acquires(failure), releases(success.order));
  const ValueId old = emitAtomic(b, {CompareExchange, success.scope, either}, width, operands);
  // An instruction has one order. A load just after it, whose value nobody sees, acquires what the
  // instruction itself would on that outcome.
  if (acquires(success.order) != acquires(failure)) {
    const ValueId succeeded = b.equal(old, operands[2]);
    b.when(acquires(failure) ? b.complement(succeeded) : succeeded, [&] {
      emitAtomic(b, {Load, success.scope, MemoryOrder::Acquire}, width, {operands[0]});
    });
  }
  return old;
}

void emitFence(Builder &b, ir::Ordering ordering, ValueId flags) {
  if (ordering.order != MemoryOrder::Relaxed)
    b.emit(Opcode::Fence, 0, {flags}, ordering);
}

void fenceOwnPixels(Builder &b, ValueId flags) {
  const ValueId image = b.binary(Opcode::And, flags, b.constantLike(flags, ir::FenceImage));
  const auto fence = [&] {
    b.emit(Opcode::ProxyFence, 0);
    return Scalars{};
  };
  b.choose(b.isNonZero(image), fence, [] { return Scalars{}; });
}

void emitScopedBarrier(Builder &b, GroupKind group, llvm::ArrayRef<ValueId> operands,
                       std::optional<ir::Scope> scope) {
  const ValueId flags = operands.front();
  fenceOwnPixels(b, flags);
  if (scope)
    emitFence(b, {*scope, MemoryOrder::AcquireRelease}, flags);
  b.emit(Opcode::Barrier, 0, operands,
         group == GroupKind::Block ? ir::Detail() : ir::Detail(group));
  if (scope)
    emitFence(b, {*scope, MemoryOrder::AcquireRelease}, flags);
}

void emitAsyncCopy(Builder &b, const AsyncCopyCall &copy) {
  const ValueId bytes = b.resize(copy.bytes, 64);
  const ValueId sourceBytes = b.resize(copy.sourceBytes.value_or(bytes), 64);
  checkSizes(b, copy.kind.instruction, bytes, sourceBytes);
  const ValueId completer =
      copy.mbarrier ? *copy.mbarrier : b.load(b.counter(commitsOf(copy.kind.completion)), 64);
  b.emit(Opcode::AsyncCopy, 0,
         {copy.destination, copy.source, bytes, sourceBytes, completer,
          copy.members.value_or(b.constant(32, 0))},
         copy.kind);
}

void checkCopySize(Builder &b, ir::Rule rule, ValueId bytes, uint64_t multiple) {
  b.emit(Opcode::CheckOperand, 0, {isMultipleOf(b, bytes, multiple), bytes}, rule);
}

// PTX ISA: "Contents of the mbarrier object".
void emitMbarrierInit(Builder &b, ValueId mbarrier, ValueId arrivals) {
  const ValueId fits = b.less(arrivals, b.constant(32, 1U << 20), /*isSigned=*/false);
  b.emit(Opcode::CheckOperand, 0, {b.binary(Opcode::And, b.isNonZero(arrivals), fits), arrivals},
         ir::Rule::MbarrierCount);
  b.emit(Opcode::MbarrierInit, 0, {mbarrier, arrivals});
}

void emitCommitGroup(Builder &b, ir::Completion completion) { b.count(commitsOf(completion)); }

void emitWaitGroup(Builder &b, ir::Completion completion, ValueId newest) {
  const ValueId committed = b.load(b.counter(commitsOf(completion)), 64);
  b.emit(Opcode::AsyncWaitGroup, 0,
         {b.noWrap(Opcode::Sub, committed, b.resize(newest, 64, /*isSigned=*/true))}, completion);
}

ValueId sharedPointer(Builder &b, ValueId address) {
  return b.defer(Pseudo::SharedAddress, ir::PointerWidth, {address},
                 "a shared address that does not come from one shared variable");
}

ValueId emitMbarrierTest(Builder &b, ValueId mbarrier, ValueId parity) {
  return b.defer(Pseudo::PhaseTest, 1, {mbarrier, b.resize(parity, 1)},
                 "a test of an mbarrier outside a loop that only waits for it");
}

void arriveAtCluster(Builder &b, ValueId flags) {
  b.defer(Pseudo::ClusterArrival, 0, {flags},
          "an arrival at a cluster's barrier that its wait does not follow at once");
}

void awaitCluster(Builder &b) {
  b.defer(Pseudo::ClusterWait, 0, {},
          "a wait at a cluster's barrier that does not follow its arrival at once");
}

ValueId pointsInto(Builder &b, ValueId pointer, ir::Space space) {
  const ValueId actual = b.defer(Pseudo::SpaceOf, 8, {pointer},
                                 "a test of the space of a pointer that may point into several");
  return b.equal(actual, b.constant(8, static_cast<uint64_t>(space)));
}

void touchBytes(Builder &b, ValueId start, uint32_t bytes, uint32_t alignment, bool writes,
                std::optional<ir::AccessMode> mode, std::optional<ValueId> madeFrom) {
  const uint32_t chunk = llvm::MinAlign(bytes, 8);
  const auto written = [&] {
    const ValueId any = b.arbitrary(chunk * 8);
    return madeFrom ? b.binary(Opcode::Xor, any, b.resize(*madeFrom, chunk * 8, /*isSigned=*/true))
                    : any;
  };
  for (ir::AccessShape shape{0, bytes, alignment}; shape.offset < bytes; shape.offset += chunk)
    if (writes)
      b.store(start, written(), shape, mode);
    else
      b.load(start, chunk * 8, shape, mode);
}

} // namespace gpuproof::frontend
