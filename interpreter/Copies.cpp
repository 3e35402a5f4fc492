// OpenCL's asynchronous copies, which a whole block makes, and their events.
#include "interpreter/Copies.h"

namespace gpuproof::interpreter {
namespace {

/// Above whatever a fill leaves in an uninitialised event.
constexpr uint64_t FirstEvent = uint64_t{1} << 30;

enum CopyOperand : uint8_t { Destination, Source, Count, DestinationStride, SourceStride, Event };

bool moveElement(Machine &machine, Thread &caller, FlightNumber copy, Address to, Address from) {
  const ir::ValueId id = machine.operationAt(caller).instruction;
  const uint64_t bytes = machine.kernel[id].as<ir::Bits>().value;
  if (!machine.isAddressable(to, bytes) || !machine.isAddressable(from, bytes))
    return false;
  for (uint64_t done = 0; done < bytes; done += sizeof(uint64_t)) {
    const unsigned size = std::min<uint64_t>(bytes - done, sizeof(uint64_t));
    Access access{caller.stamp(id), {from + done}, {size},
                  AccessKind::Copy, copy,          caller.home->order};
    access.data = machine.read(caller, access);
    access.stamp.writes = true;
    access.pointer = {to + done};
    machine.write(caller, access);
  }
  return true;
}

} // namespace

std::optional<uint64_t> startCopy(Machine &machine, Thread &caller, uint64_t lastStep) {
  const ir::ValueId id = machine.operationAt(caller).instruction;
  const auto operands = machine.operandsOf(caller, id);
  const Stamp call = caller.stamp(id);
  if (operands[DestinationStride].bits == 0 || operands[SourceStride].bits == 0) {
    machine.reportMisuse(AsyncMisuse::Cause::ZeroStride, call);
    return std::nullopt;
  }

  auto &events = caller.home->sync.events;
  const FlightNumber copy = machine.order.startFlight();
  uint64_t event = operands[Event].bits;
  if (event == 0)
    event = FirstEvent + copy;
  else if (!events.contains(event))
    machine.reportMisuse(AsyncMisuse::Cause::EventReleased, call);
  events[event].push_back({copy, call});

  const uint64_t bytes = machine.kernel[id].as<ir::Bits>().value;
  for (uint64_t index = 0; index < operands[Count].bits; ++index) {
    if (machine.stepsTaken() >= lastStep || machine.log.hasEnded() ||
        machine.log.hasWantedFault()) {
      machine.log.obstruct({Obstacle::Cause::OutOfSteps, id});
      return std::nullopt;
    }
    const Address to =
        operands[Destination].bits + index * operands[DestinationStride].bits * bytes;
    const Address from = operands[Source].bits + index * operands[SourceStride].bits * bytes;
    if (windowOf(to) != windowOf(operands[Destination].bits) ||
        windowOf(from) != windowOf(operands[Source].bits) ||
        !moveElement(machine, caller, copy, to, from)) {
      machine.log.obstruct({Obstacle::Cause::WildPointer, id});
      return std::nullopt;
    }
    machine.spend(1);
  }
  return event;
}

void awaitCopies(Machine &machine, const Thread &caller) {
  auto &events = caller.home->sync.events;
  const ir::ValueId id = machine.operationAt(caller).instruction;
  const auto listed = machine.operandsOf(caller, id);
  // The list may name a shared event twice, so none is released before all are checked.
  for (const Value &event : listed)
    if (!events.contains(event.bits))
      machine.reportMisuse(AsyncMisuse::Cause::EventReleased, caller.stamp(id));
  for (const Value &event : listed)
    if (const auto released = events.extract(event.bits))
      for (const CopyInFlight &copy : released.mapped())
        machine.order.endFlight(copy.flight, {caller.block, Moment::Anyone, machine.order.now()});
}

void reportUnfinishedCopies(Machine &machine, const Block &block) {
  for (const auto &[event, copies] : block.sync.events)
    for (const CopyInFlight &copy : copies)
      machine.reportMisuse(AsyncMisuse::Cause::NeverWaited, copy.call);
}

} // namespace gpuproof::interpreter
