#include "interpreter/sync/WorkGroupCopies.h"

namespace gpuproof::interpreter {
namespace {

/// Above whatever a fill leaves in an uninitialised event.
constexpr uint64_t FirstEvent = uint64_t{1} << 30;

bool moveElement(Machine &machine, Thread &caller, CopyId copy, Address to, Address from) {
  const ir::ValueId id = machine.operationAt(caller).instruction;
  const uint64_t bytes = machine.kernel[id].as<ir::Bits>().value;
  if (!machine.isAddressable(to, bytes) || !machine.isAddressable(from, bytes))
    return false;
  for (uint64_t done = 0; done < bytes; done += sizeof(uint64_t)) {
    const unsigned size = std::min<uint64_t>(bytes - done, sizeof(uint64_t));
    Access access{caller.eventId(id), {from + done}, {size},
                  AccessKind::Copy,   copy,          caller.home->order};
    access.data = machine.read(caller, access);
    access.eventId.writes = true;
    access.pointer = {to + done};
    machine.write(caller, access);
  }
  return true;
}

} // namespace

std::optional<uint64_t> startWorkGroupCopy(Machine &machine, Thread &caller, uint64_t lastStep) {
  const ir::ValueId id = machine.operationAt(caller).instruction;
  const auto operands = machine.operandsOf(caller, id);
  const ir::op::WorkGroupCopy request(machine.kernel[id], operands);
  const EventId call = caller.eventId(id);
  if (request.destinationStride().bits == 0 || request.sourceStride().bits == 0) {
    machine.reportMisuse(AsyncMisuse::Cause::ZeroStride, call);
    return std::nullopt;
  }

  auto &events = caller.home->sync.events;
  const CopyId copy = machine.order.issueCopy();
  uint64_t event = request.event().bits;
  if (event == 0)
    event = FirstEvent + copy;
  else if (!events.contains(event))
    machine.reportMisuse(AsyncMisuse::Cause::EventReleased, call);
  events[event].push_back({copy, call});

  const uint64_t bytes = machine.kernel[id].as<ir::Bits>().value;
  for (uint64_t index = 0; index < request.count().bits; ++index) {
    if (machine.stepsTaken() >= lastStep || machine.log.hasEnded() ||
        machine.log.hasWantedFault()) {
      machine.log.obstruct({Obstacle::Cause::OutOfSteps, id});
      return std::nullopt;
    }
    const Address to =
        request.destination().bits + index * request.destinationStride().bits * bytes;
    const Address from = request.source().bits + index * request.sourceStride().bits * bytes;
    if (windowOf(to) != windowOf(request.destination().bits) ||
        windowOf(from) != windowOf(request.source().bits) ||
        !moveElement(machine, caller, copy, to, from)) {
      machine.log.obstruct({Obstacle::Cause::WildPointer, id});
      return std::nullopt;
    }
    machine.spend(1);
  }
  return event;
}

void waitGroupEvents(Machine &machine, const Thread &caller) {
  auto &events = caller.home->sync.events;
  const ir::ValueId id = machine.operationAt(caller).instruction;
  const auto listed = machine.operandsOf(caller, id);
  // The list may name a shared event twice, so none is released before all are checked.
  for (const Value &event : listed)
    if (!events.contains(event.bits))
      machine.reportMisuse(AsyncMisuse::Cause::EventReleased, caller.eventId(id));
  for (const Value &event : listed)
    if (const auto released = events.extract(event.bits))
      for (const PendingCopy &copy : released.mapped())
        machine.order.completeCopy(copy.flight, {caller.block, Epoch::Anyone, machine.order.now()});
}

void reportUnfinishedCopies(Machine &machine, const Block &block) {
  for (const auto &[event, copies] : block.sync.events)
    for (const PendingCopy &copy : copies)
      machine.reportMisuse(AsyncMisuse::Cause::NeverWaited, copy.call);
}

} // namespace gpuproof::interpreter
