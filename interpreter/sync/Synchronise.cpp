#include "interpreter/sync/Synchronise.h"

#include "interpreter/sync/AsyncCopies.h"
#include "interpreter/sync/Mbarriers.h"

namespace gpuproof::interpreter {
namespace {

using ir::GroupKind;
using ir::Opcode;

bool waitFor(Machine &machine, Thread &thread, ir::ValueId id, GroupKind group,
             uint32_t members = 0) {
  if (group != GroupKind::Lanes && hasMembers(group) && !llvm::isPowerOf2_32(members))
    return machine.stop(thread, Obstacle::Cause::Unsupported, id);
  thread.group = group;
  thread.members = members;
  thread.state = Thread::State::Waiting;
  return false;
}

/// Lanes must name themselves.
bool call(Machine &machine, Thread &thread, ir::ValueId id, uint32_t members) {
  const GroupKind group = groupOf(machine.kernel[id]);
  if (group != GroupKind::Lanes || (members >> thread.number % ir::WarpLanes & 1) != 0)
    return waitFor(machine, thread, id, group, members);
  machine.log.report({id}, [&] {
    return Divergence{.cause = Divergence::Cause::OutsideMask,
                      .arrived = machine.log.stepOf(thread.eventId(id)),
                      .other = thread.name,
                      .members = members};
  });
  thread.state = Thread::State::Stopped;
  return false;
}

/// The operands without which a thread cannot go on.
llvm::ArrayRef<Value> decisive(Opcode opcode, llvm::ArrayRef<Value> operands) {
  if (opcode == Opcode::Collective)
    return operands.take_front();
  // A copy of nothing but zeros needs no source.
  return opcode == Opcode::AsyncCopy
             ? operands.drop_front(llvm::to_underlying(ir::op::position::AsyncCopy::bytes))
             : operands;
}

} // namespace

bool synchronise(Machine &machine, Thread &thread, ir::ValueId id) {
  const ir::Instruction &instruction = machine.kernel[id];
  const auto operands = machine.operandsOf(thread, id);
  if (anyUnknown(decisive(instruction.opcode, operands)))
    return machine.stop(thread, Obstacle::Cause::UnknownValue, id);

  switch (instruction.opcode) {
  case Opcode::Fence:
    machine.order.passFence(thread, instruction.as<ir::Ordering>(), operands[0].bits);
    return true;
  case Opcode::ProxyFence:
    machine.order.passProxyFence(thread);
    return true;
  case Opcode::Barrier:
    return call(machine, thread, id, operands.size() > 1 ? operands[1].bits : 0);
  case Opcode::Collective:
    if (instruction.as<ir::Collective>().kind == ir::CollectiveKind::Active)
      return waitFor(machine, thread, id, GroupKind::Lanes);
    return call(machine, thread, id, operands[0].bits);
  case Opcode::NamedBarrier:
    return waitFor(machine, thread, id, GroupKind::SubGroup, ir::WarpLanes);
  case Opcode::AsyncCopy:
    if (const uint32_t members = ir::op::AsyncCopy(instruction, operands).members().bits;
        instruction.as<ir::AsyncCopyKind>().isCooperative)
      return waitFor(machine, thread, id, members == 0 ? GroupKind::Block : GroupKind::Tile,
                     members);
    return startAsyncCopy(machine, &thread, id);
  case Opcode::AsyncWaitGroup:
    waitGroup(machine, thread, instruction.as<ir::Completion>(),
              static_cast<int64_t>(operands[0].bits));
    return true;
  case Opcode::MbarrierInit:
    return initMbarrier(machine, thread, id);
  case Opcode::MbarrierArrive:
    return arriveAtMbarrier(machine, thread, id);
  case Opcode::MbarrierWait:
    return waitForMbarrier(machine, thread, id);
  case Opcode::WorkGroupCopy:
  case Opcode::WaitGroupEvents:
    return waitFor(machine, thread, id, GroupKind::Block);
  default:
    llvm_unreachable("an instruction that does not synchronise");
  }
}

} // namespace gpuproof::interpreter
