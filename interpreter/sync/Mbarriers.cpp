#include "interpreter/sync/Mbarriers.h"

#include "interpreter/machine/DistributedShared.h"

namespace gpuproof::interpreter {
namespace {

constexpr unsigned MbarrierBytes = 8;

/// Makes the access. If nothing, the thread has been stopped.
std::optional<Pointer> touch(Machine &machine, Thread &thread, const EventId &eventId,
                             Value address, AccessKind kind) {
  const std::optional<Pointer> pointer = resolve(machine, thread, eventId, address, MbarrierBytes);
  if (!pointer)
    return std::nullopt;
  // An earlier launch may have left it in any state.
  if (machine.program.spaces[objectOf(pointer->address)] != ir::Space::Shared) {
    machine.stop(thread, Obstacle::Cause::Unsupported, eventId.instruction);
    return std::nullopt;
  }
  const Access access{eventId, *pointer, Chunk::of(Unknown, MbarrierBytes), kind};
  if (kind == AccessKind::Plain)
    machine.write(thread, access);
  else
    machine.touch(thread, access);
  return pointer;
}

bool fail(Machine &machine, Thread &thread, AsyncMisuse::Cause cause, ir::ValueId id) {
  machine.reportMisuse(cause, thread.eventId(id));
  thread.state = Thread::State::Stopped;
  return false;
}

/// If null, the thread has been stopped.
Mbarrier *use(Machine &machine, Thread &thread, const EventId &eventId, Value address) {
  const std::optional<Pointer> pointer =
      touch(machine, thread, eventId, address, AccessKind::DeviceAtomic);
  if (!pointer)
    return nullptr;
  auto &mbarriers = pointer->ownerFor(thread).sync.mbarriers;
  if (const auto found = mbarriers.find(pointer->address); found != mbarriers.end())
    return &found->second;
  fail(machine, thread, AsyncMisuse::Cause::NotStarted, eventId.instruction);
  return nullptr;
}

void endPhaseIfComplete(Machine &machine, Mbarrier &mbarrier) {
  if (mbarrier.arrivals != 0 || mbarrier.bytes != 0)
    return;
  machine.order.endPhase(mbarrier);
  mbarrier.arrivals = mbarrier.expected;
  mbarrier.parity = !mbarrier.parity;
}

bool tryToPass(Machine &machine, const Thread &thread, const Mbarrier &mbarrier, Value parity) {
  if (mbarrier.parity == (parity.bits != 0))
    return false;
  machine.order.acquire(thread, mbarrier.published);
  return true;
}

} // namespace

bool initMbarrier(Machine &machine, Thread &thread, ir::ValueId id) {
  const auto operands = machine.operandsOf(thread, id);
  const ir::op::MbarrierInit init(machine.kernel[id], operands);
  const std::optional<Pointer> pointer =
      touch(machine, thread, thread.eventId(id, true), init.mbarrier(), AccessKind::Plain);
  if (!pointer)
    return false;
  const auto arrivals = static_cast<uint32_t>(init.arrivals().bits);
  pointer->ownerFor(thread).sync.mbarriers[pointer->address] = {machine.order.addMbarrier(),
                                                                arrivals, arrivals};
  return true;
}

bool arriveAtMbarrier(Machine &machine, Thread &thread, ir::ValueId id) {
  const auto operands = machine.operandsOf(thread, id);
  const ir::op::MbarrierArrive arrival(machine.kernel[id], operands);
  Mbarrier *const mbarrier = use(machine, thread, thread.eventId(id, true), arrival.mbarrier());
  if (mbarrier == nullptr)
    return false;
  const uint64_t arrivals = arrival.arrivals().bits;
  if (arrivals > mbarrier->arrivals)
    return fail(machine, thread, AsyncMisuse::Cause::TooManyArrivals, id);
  thread.registers[machine.program.slots[id]] = {mbarrier->parity ? 1U : 0U};
  mbarrier->bytes += static_cast<int64_t>(arrival.bytes().bits);
  mbarrier->arrivals -= arrivals;
  if (machine.kernel[id].has<ir::NoComplete>() && mbarrier->arrivals == 0 && mbarrier->bytes == 0)
    machine.reportMisuse(AsyncMisuse::Cause::EndsPhase, thread.eventId(id));
  if (arrivals != 0)
    machine.order.release(&thread, mbarrier->released);
  endPhaseIfComplete(machine, *mbarrier);
  return true;
}

bool completeTx(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id, CopyId flight) {
  Thread &thread = *callers.front();
  const auto operands = machine.operandsOf(thread, id);
  const ir::op::AsyncCopy copy(machine.kernel[id], operands);
  Mbarrier *const mbarrier = use(machine, thread, thread.eventId(id, true), copy.token());
  if (mbarrier == nullptr)
    return false;
  mbarrier->bytes -= static_cast<int64_t>(copy.bytes().bits);
  mbarrier->copies.push_back(flight);
  // What precedes the copy also precedes its end.
  machine.order.release(callers, mbarrier->released);
  endPhaseIfComplete(machine, *mbarrier);
  return true;
}

bool waitForMbarrier(Machine &machine, Thread &thread, ir::ValueId id) {
  const auto operands = machine.operandsOf(thread, id);
  const ir::op::MbarrierWait wait(machine.kernel[id], operands);
  // Only the block that holds an mbarrier can wait on it.
  if (ownAddressOf(machine, wait.mbarrier().bits) != wait.mbarrier().bits)
    return machine.stop(thread, Obstacle::Cause::Unsupported, id);
  const Mbarrier *const mbarrier = use(machine, thread, thread.eventId(id), wait.mbarrier());
  if (mbarrier == nullptr)
    return false;
  if (tryToPass(machine, thread, *mbarrier, wait.parity()))
    return true;
  thread.state = Thread::State::Parked;
  return false;
}

const Mbarrier *awaitedMbarrier(const Machine &machine, const Thread &thread) {
  if (thread.state != Thread::State::Parked)
    return nullptr;
  const Operation &wait = machine.operationAt(thread);
  return wait.opcode == ir::Opcode::MbarrierWait
             ? &thread.home->sync.mbarriers.at(thread.registers[wait.operands[0]].bits)
             : nullptr;
}

bool wakeAfterPhases(Machine &machine, Block &block) {
  bool hasWoken = false;
  for (Thread &thread : block.threads)
    if (const Mbarrier *const mbarrier = awaitedMbarrier(machine, thread);
        mbarrier != nullptr &&
        tryToPass(machine, thread, *mbarrier,
                  thread.registers[machine.operationAt(thread).operands[1]])) {
      machine.resume(thread);
      hasWoken = true;
    }
  return hasWoken;
}

} // namespace gpuproof::interpreter
