// Mbarriers, whose phases end when all arrivals and all expected bytes are in.
#include "interpreter/Phases.h"

#include "interpreter/Peers.h"
#include "interpreter/Transfers.h"

namespace gpuproof::interpreter {
namespace {

constexpr unsigned MbarrierBytes = 8;

/// Makes the access. If nothing, the thread has been stopped.
std::optional<Pointer> touch(Machine &machine, Thread &thread, const Stamp &stamp, Value address,
                             AccessKind kind) {
  const std::optional<Pointer> pointer = resolve(machine, thread, stamp, address, MbarrierBytes);
  if (!pointer)
    return std::nullopt;
  // An earlier launch may have left it in any state.
  if (machine.program.spaces[objectOf(pointer->address)] != ir::Space::Shared) {
    machine.stop(thread, Obstacle::Cause::Unsupported, stamp.instruction);
    return std::nullopt;
  }
  const Access access{stamp, *pointer, Chunk::of(Unknown, MbarrierBytes), kind};
  if (kind == AccessKind::Plain)
    machine.write(thread, access);
  else
    machine.touch(thread, access);
  return pointer;
}

bool fail(Machine &machine, Thread &thread, AsyncMisuse::Cause cause, ir::ValueId id) {
  machine.reportMisuse(cause, thread.stamp(id));
  thread.state = Thread::State::Stopped;
  return false;
}

/// If null, the thread has been stopped.
Mbarrier *use(Machine &machine, Thread &thread, const Stamp &stamp, Value address) {
  const std::optional<Pointer> pointer =
      touch(machine, thread, stamp, address, AccessKind::DeviceAtomic);
  if (!pointer)
    return nullptr;
  auto &mbarriers = pointer->ownerFor(thread).sync.mbarriers;
  if (const auto found = mbarriers.find(pointer->address); found != mbarriers.end())
    return &found->second;
  fail(machine, thread, AsyncMisuse::Cause::NotStarted, stamp.instruction);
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

bool startPhases(Machine &machine, Thread &thread, ir::ValueId id) {
  const auto operands = machine.operandsOf(thread, id);
  const std::optional<Pointer> pointer =
      touch(machine, thread, thread.stamp(id, true), operands[0], AccessKind::Plain);
  if (!pointer)
    return false;
  const auto arrivals = static_cast<uint32_t>(operands[1].bits);
  pointer->ownerFor(thread).sync.mbarriers[pointer->address] = {machine.order.addMbarrier(),
                                                                arrivals, arrivals};
  return true;
}

bool arrive(Machine &machine, Thread &thread, ir::ValueId id) {
  const auto operands = machine.operandsOf(thread, id);
  Mbarrier *const mbarrier = use(machine, thread, thread.stamp(id, true), operands[0]);
  if (mbarrier == nullptr)
    return false;
  const uint64_t arrivals = operands[1].bits;
  if (arrivals > mbarrier->arrivals)
    return fail(machine, thread, AsyncMisuse::Cause::TooManyArrivals, id);
  thread.registers[machine.program.slots[id]] = {mbarrier->parity ? 1U : 0U};
  mbarrier->bytes += static_cast<int64_t>(operands[2].bits);
  mbarrier->arrivals -= arrivals;
  if (machine.kernel[id].has<ir::NoComplete>() && mbarrier->arrivals == 0 && mbarrier->bytes == 0)
    machine.reportMisuse(AsyncMisuse::Cause::EndsPhase, thread.stamp(id));
  if (arrivals != 0)
    machine.order.release(&thread, mbarrier->released);
  endPhaseIfComplete(machine, *mbarrier);
  return true;
}

bool reportToPhase(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id,
                   FlightNumber flight) {
  Thread &thread = *callers.front();
  const auto operands = machine.operandsOf(thread, id);
  Mbarrier *const mbarrier =
      use(machine, thread, thread.stamp(id, true), operands[TransferCompletion]);
  if (mbarrier == nullptr)
    return false;
  mbarrier->bytes -= static_cast<int64_t>(operands[TransferBytes].bits);
  mbarrier->flights.push_back(flight);
  // What precedes the transfer also precedes its end.
  machine.order.release(callers, mbarrier->released);
  endPhaseIfComplete(machine, *mbarrier);
  return true;
}

bool awaitPhase(Machine &machine, Thread &thread, ir::ValueId id) {
  const auto operands = machine.operandsOf(thread, id);
  // Only the block that holds an mbarrier can wait on it.
  if (withoutPeer(machine, operands[0].bits) != operands[0].bits)
    return machine.stop(thread, Obstacle::Cause::Unsupported, id);
  const Mbarrier *const mbarrier = use(machine, thread, thread.stamp(id), operands[0]);
  if (mbarrier == nullptr)
    return false;
  if (tryToPass(machine, thread, *mbarrier, operands[1]))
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
