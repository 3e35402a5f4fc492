#include "interpreter/machine/Accesses.h"

#include "interpreter/machine/Combine.h"
#include "interpreter/machine/DistributedShared.h"

namespace gpuproof::interpreter {
namespace {

using ir::AtomicOperation;
using ir::Opcode;

/// Counts the atomics in a row that find nothing to do at one address.
void notePoll(Thread &thread, Address address, bool isPoll) {
  thread.polls = isPoll && std::exchange(thread.polled, address) == address ? thread.polls + 1 : 0;
}

/// The lane that is as far from the end of the warp as this one is from its start.
Thread &oppositeLane(const Thread &thread) {
  std::vector<Thread> &threads = thread.home->threads;
  const size_t lane = thread.number % ir::WarpLanes;
  return threads[std::min(thread.number - lane + ir::WarpLanes, threads.size()) - 1 - lane];
}

Value updateAtomically(Machine &machine, Thread &thread, const Operation &operation,
                       Pointer pointer) {
  const ir::Instruction &instruction = machine.kernel[operation.instruction];
  const auto &atomic = instruction.as<ir::AtomicAccess>();
  const AtomicOperation function = atomic.operation;
  const unsigned size = instruction.width / 8;
  const Value operand = thread.registers[operation.operands[1]];
  const Value expected = thread.registers[operation.operands[2]];
  Access access{thread.eventId(operation.instruction),
                pointer,
                {size},
                static_cast<AccessKind>(atomic.scope)};
  const Value old = machine.peek(thread, access).value();
  const bool orders = machine.program.ordersByAtomics &&
                      machine.program.spaces[objectOf(pointer.address)] != ir::Space::Private;
  if (orders && function != AtomicOperation::Store)
    machine.order.readAtomically(thread, pointer, atomic);

  const bool compares = function == AtomicOperation::CompareExchange;
  const bool mayFail = compares && (old.unknown || expected.unknown);
  if (function == AtomicOperation::Load || mayFail || (compares && old.bits != expected.bits)) {
    // A comparison that fails only reads. If it may not have, it may also have released.
    machine.read(thread, access);
    if (mayFail)
      machine.memoryOf(thread, pointer).write(pointer.address, Chunk::of(Unknown, size));
    if (mayFail && orders)
      machine.order.writeAtomically(thread, pointer, atomic);
    notePoll(thread, pointer.address, true);
    return old;
  }

  const bool replaces = function == AtomicOperation::Store || function == AtomicOperation::Exchange;
  const uint64_t bits =
      combine(function, old.bits, operand.bits, instruction.width) & operation.mask;
  access.eventId.writes = true;
  Taint taint = replaces ? Taint() : old.undefined;
  taint |= operand.undefined;
  taint |= expected.undefined;
  access.data = Chunk::of({bits, operand.unknown || (old.unknown && !replaces),
                           replaces ? taint : taint.over(operation.mask)},
                          size);
  machine.write(thread, access);
  if (orders)
    machine.order.writeAtomically(thread, pointer, atomic);
  notePoll(thread, pointer.address,
           bits == old.bits &&
               (compares || function == AtomicOperation::Exchange || operand.bits == 0));
  return old;
}

} // namespace

bool accessMemory(Machine &machine, Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const ir::Instruction &instruction = machine.kernel[id];
  const bool stores = operation.opcode == Opcode::Store;
  const unsigned size = (stores ? machine.kernel[instruction.operands[1]] : instruction).width / 8;
  const Value address = thread.registers[operation.operands[0]];
  const bool isOrdinary = !address.unknown && machine.isAddressable(address.bits, size);
  Value &result = thread.registers[operation.result];

  // A thread must not stop short of its precondition, which decides whether the run counts.
  if (instruction.has<ir::AtLaunch>()) {
    result = isOrdinary ? machine.readAtLaunch(thread, id, address.bits, size).value() : Unknown;
    return true;
  }
  const EventId eventId = thread.eventId(id, stores);
  const std::optional<Pointer> pointer =
      isOrdinary ? Pointer{address.bits} : resolve(machine, thread, eventId, address, size);
  if (!pointer)
    return false;
  if (stores) {
    Value stored = thread.registers[operation.operands[1]];
    // The elements of a matrix stand for any values, whatever they are made from.
    if (instruction.is(ir::AccessMode::ByWarp))
      stored.unknown = !machine.input.fillsUnset();
    machine.write(thread, {eventId, *pointer, Chunk::of(stored, size)});
  } else if (operation.opcode == Opcode::Atomic) {
    result = updateAtomically(machine, thread, operation, *pointer);
  } else {
    result = machine.read(thread, {eventId, *pointer, {size}}).value();
  }
  // Any lane may be the one that loads it, and a second shows that no one lane's write comes first.
  if (!stores && instruction.is(ir::AccessMode::ByWarp) && !thread.home->threads.empty()) {
    Thread &other = oppositeLane(thread);
    machine.touch(other, {other.eventId(id), *pointer, {size}});
  }
  return true;
}

/// Each component gets bytes of its own, so that only like components are compared by value.
bool accessPixel(Machine &machine, Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const ir::Instruction &instruction = machine.kernel[id];
  const auto operands = machine.operandsOf(thread, id);
  if (anyUnknown(llvm::ArrayRef(operands).take_front(4)))
    return machine.stop(thread, Obstacle::Cause::UnknownValue, id);
  const ir::ObjectId image = objectOf(operands[0].bits);
  if (!machine.pointsToObject(operands[0].bits) ||
      machine.kernel.objects[image].space != ir::Space::Image)
    return machine.stop(thread, Obstacle::Cause::WildPointer, id);

  const auto [span, component] = instruction.as<ir::PixelAccess>();
  const auto coordinate = [&](size_t index) { return static_cast<int32_t>(operands[index].bits); };
  const Place pixel = {image, coordinate(1), span, coordinate(2), coordinate(3)};
  Value &result = thread.registers[operation.result];
  result = Unknown;
  if (pixel.offset < 0 || pixel.y < 0 || pixel.z < 0)
    return true; // No image has such a pixel.

  const bool stores = operation.opcode == Opcode::PixelStore;
  const unsigned size = llvm::divideCeil(
      (stores ? machine.kernel[ir::op::PixelStore(instruction).value()] : instruction).width, 8);
  const bool countsBytes = machine.kernel.target.language == ir::Language::Cuda;
  if (countsBytes && (component + 1U) * size > span)
    return machine.stop(thread, Obstacle::Cause::Unsupported, id);
  const uint64_t position = countsBytes ? pixel.offset + uint64_t{component} * size
                                        : (pixel.offset * 4 + component) * sizeof(uint64_t);
  const std::optional<Address> address = machine.addressInRow(image, pixel.y, pixel.z, position);
  if (!address)
    return machine.stop(thread, Obstacle::Cause::OutOfSteps, id);

  const Access access{
      .eventId = thread.eventId(id, stores),
      .pointer = {*address},
      .data = Chunk::of(stores ? ir::op::PixelStore(instruction, operands).value() : Value{}, size),
      .pixel = &pixel};
  if (!stores) {
    result = machine.read(thread, access).value();
    result.bits &= operation.mask;
    return true;
  }
  machine.write(thread, access);
  if (!countsBytes) // The image's format, which is not known, converts what is written.
    machine.memoryOf(thread, {*address}).write(*address, Chunk::of(Unknown, sizeof(uint64_t)));
  return true;
}

} // namespace gpuproof::interpreter
