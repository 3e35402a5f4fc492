// Builds the instructions through which warps, clusters and copies cooperate.
#pragma once

#include "test/unit/InterpreterFixture.h"

namespace gpuproof::test {

struct CooperationFixture : InterpreterFixture {
  static constexpr int64_t AllLanes = 0xFFFFFFFF;

  CooperationFixture() { kernel.target = ir::cudaTarget(); }

  ValueId isBelow(int64_t bound) { return apply(Opcode::ULess, threadId(), bound); }
  ValueId meet(ir::GroupKind team, int64_t members) {
    return add(Opcode::Barrier, 0, {number(ir::FenceAll), number(members)}, team);
  }
  ValueId meet(ir::GroupKind team) { return add(Opcode::Barrier, 0, {number(ir::FenceAll)}, team); }
  ValueId shuffle(ir::CollectiveKind exchange, ValueId value, int source, int width = 32) {
    return add(Opcode::Collective, 32, {number(AllLanes), value, number(source), number(width)},
               ir::Collective{ir::GroupKind::Lanes, exchange});
  }
  ValueId collect(ir::Collective kind, int64_t members, ValueId value) {
    return add(Opcode::Collective, 32, {number(members), value}, kind);
  }
  ValueId namedBarrier(int id, int threads, bool waits = true) {
    return add(Opcode::NamedBarrier, 0, {number(id), number(threads)}, ir::NamedBarrierKind{waits});
  }
  ValueId peer(ValueId pointer, ValueId rank) {
    return add(Opcode::MapSharedRank, 64, {pointer, rank});
  }
  ValueId atomic(ir::AtomicAccess access, ValueId pointer) {
    if (access.operation == ir::AtomicOperation::Load)
      return add(Opcode::Atomic, 32, {pointer}, access);
    return add(Opcode::Atomic, 32, {pointer, number(1)}, access);
  }

  ValueId transfer(ValueId to, ValueId from, int64_t bytes, ValueId completion,
                   ir::AsyncCopyKind kind = {}) {
    return add(Opcode::AsyncCopy, 0,
               {to, from, number(bytes, 64), number(bytes, 64), completion, number(0)}, kind);
  }
  ValueId group(int64_t index) { return number(index, 64); }
  void awaitGroups(int64_t below, ir::Completion completion = ir::Completion::Group) {
    add(Opcode::AsyncWaitGroup, 0, {group(below)}, completion);
  }
  /// Thread 0 starts it, and the block meets.
  ValueId mbarrier(int arrivals) {
    const ValueId pointer = address(array(ir::Space::Shared, 2));
    when(isThread(0), [&] { add(Opcode::MbarrierInit, 0, {pointer, number(arrivals)}); });
    barrier();
    return pointer;
  }
  ValueId arrive(ValueId pointer, int bytes = 0) {
    return add(Opcode::MbarrierArrive, 1, {pointer, number(1), number(bytes)});
  }
  void awaitPhase(ValueId pointer, ValueId parity) {
    add(Opcode::MbarrierWait, 0, {pointer, parity});
  }
};

} // namespace gpuproof::test
