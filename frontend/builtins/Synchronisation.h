// What the many spellings of ranks, barriers, ordered atomics and copies have in common.
#pragma once

#include "frontend/builtins/Call.h"

namespace gpuproof::frontend {

// Ranks and counts, in 32 bits unless said otherwise. They open only the x axis of the launch.

ValueId threadRank(Builder &b);
ValueId blockThreads(Builder &b);
ValueId laneId(Builder &b);
/// In 64 bits.
ValueId blockRank(Builder &b);
ValueId gridBlocks(Builder &b);
ValueId rankInCluster(Builder &b);
ValueId clusterBlocks(Builder &b);

// Barriers and collectives.

/// Orders all memory. `members` is ignored for a group that has none.
void emitBarrier(Builder &b, ir::GroupKind group, ValueId members);
/// The barrier of the whole block if it is number 0 and has no count, and else a named one.
void emitNumberedBarrier(Builder &b, ir::NamedBarrierKind kind, ValueId number,
                         std::optional<ValueId> threads);
ValueId emitCollective(Builder &b, ir::Collective kind, unsigned width,
                       llvm::ArrayRef<ValueId> operands);
void emitAgree(Builder &b, ir::GroupKind group, llvm::ArrayRef<ValueId> operands);
/// The meeting of a warp at an instruction on matrices.
void emitMatrixSync(Builder &b);
/// Combines a value over the group.
ValueId emitReduce(Builder &b, ir::GroupKind group, ValueId members,
                   ir::AtomicOperation combination, ValueId value);
/// `__syncthreads_and`, `_or` and `_count`, for a vote of 1 or 32 bits.
ValueId emitCountingBarrier(Builder &b, ir::AtomicOperation combination, ValueId vote);
ValueId activeLanes(Builder &b);

// Atomics and fences.

/// What `lower` gives for an order that is numbered as in C11. If that is no constant, each order
/// gets a branch.
Scalars withOrder(Builder &b, ValueId order, llvm::function_ref<Scalars(ir::MemoryOrder)> lower);
/// Drops the half of the order that a load or a store cannot have.
ValueId emitAtomic(Builder &b, ir::AtomicAccess access, unsigned width,
                   llvm::ArrayRef<ValueId> operands);
/// The operands are those of the instruction. Gives the old value.
ValueId emitCompareExchange(Builder &b, ir::Ordering success, ir::MemoryOrder failure,
                            llvm::ArrayRef<ValueId> operands);
void emitFence(Builder &b, ir::Ordering ordering, ValueId flags);
/// One of OpenCL's barriers. With a scope beyond its group, it is also a fence towards that scope.
void emitScopedBarrier(Builder &b, ir::GroupKind group, llvm::ArrayRef<ValueId> operands,
                       std::optional<ir::Scope> scope);
/// What any of OpenCL's fences and barriers does for the caller's own accesses to images.
void fenceOwnPixels(Builder &b, ValueId flags);

// Copies.

struct AsyncCopyCall {
  ir::AsyncCopyKind kind;
  ValueId destination;
  ValueId source;
  ValueId bytes;
  std::optional<ValueId> sourceBytes = {};
  /// For `Completion::Phase`.
  std::optional<ValueId> mbarrier = {};
  std::optional<ValueId> members = {};
};

void emitAsyncCopy(Builder &b, const AsyncCopyCall &copy);
void checkCopySize(Builder &b, ir::Rule rule, ValueId bytes, uint64_t multiple);
void emitMbarrierInit(Builder &b, ValueId mbarrier, ValueId arrivals);
void emitCommitGroup(Builder &b, ir::Completion completion);
/// Completes all the caller's committed groups but the `newest`, a signed number.
void emitWaitGroup(Builder &b, ir::Completion completion, ValueId newest);

// What `lowerPseudos` decides.

/// The pointer that an address in the window of shared memory stands for.
ValueId sharedPointer(Builder &b, ValueId address);
/// One bit: whether the phase of that parity has ended.
ValueId emitMbarrierTest(Builder &b, ValueId mbarrier, ValueId parity);
/// `flags` are those of the barrier that the two halves make.
void arriveAtCluster(Builder &b, ValueId flags);
void awaitCluster(Builder &b);
/// One bit: whether the pointer points into that space.
ValueId pointsInto(Builder &b, ValueId pointer, ir::Space space);

/// An access whose values are not modelled. What it writes is undefined if `madeFrom` is.
void touchBytes(Builder &b, ValueId start, uint32_t bytes, uint32_t alignment, bool writes,
                std::optional<ir::AccessMode> mode = {}, std::optional<ValueId> madeFrom = {});

} // namespace gpuproof::frontend
