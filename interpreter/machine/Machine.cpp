#include "interpreter/machine/Machine.h"

#include "llvm/ADT/SetVector.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

constexpr uint64_t StepsBetweenClockReadings = 1 << 14;
constexpr unsigned RowBits = 24;

} // namespace

Machine::Machine(const ir::Kernel &kernel, const Program &program, const Scenario &scenario,
                 const Options &options)
    : kernel(kernel), program(program), options(options), launch(scenario), input(kernel, scenario),
      flow(kernel, program, footprint), log(program, launch, flow, options),
      order(program, launch, footprint), undefined(kernel, log, footprint), scenario(scenario),
      races(kernel, program, options, launch, order, flow, log, footprint),
      globalMemory(input, footprint), assumptions(kernel, globalMemory, footprint),
      coverage(kernel, log, footprint) {
  for (const ir::Object &object : kernel.objects) {
    Bounds &added = bounds[bounds.add({})];
    if (object.space == ir::Space::Image)
      continue;
    added.hasStart =
        object.bytes || object.space == ir::Space::Shared || object.space == ir::Space::Private;
    added.bytes = object.bytes;
  }
  for (const auto &[object, bytes] : options.allocations)
    bounds[object] = {true, bytes};
}

std::unique_ptr<Block> Machine::makeBlock() {
  return std::make_unique<Block>(Block{Memory(input, footprint), ShadowMemory(footprint)});
}

Thread Machine::makeThread(Block &block, uint16_t number) {
  return {.memory = Memory(input, footprint),
          .home = &block,
          .name = {.thread = launch.threadAt(number)},
          .number = number,
          .agent = static_cast<uint16_t>(number / options.warpSize.value_or(1))};
}

void Machine::startBlock(Block &block, uint32_t number) {
  const Triple id = launch.blockAt(number);
  block.number = number;
  block.id = id;
  block.memory.reset(mix(mix(id[0], id[1]), id[2]));
  block.shadow.clear();
  block.sync = {};
  if (program.ordersPartly)
    block.sync.agents.resize(llvm::divideCeil(launch.threadCount(), options.warpSize.value_or(1)));
  for (Thread &thread : block.threads)
    startThread(thread);
}

void Machine::startThread(Thread &thread) const {
  thread.block = thread.home->number;
  thread.memory.reset(mix(thread.block, thread.number));
  thread.name.block = thread.home->id;
  thread.state = Thread::State::Running;
  thread.point = thread.branchTrace.start = {};
  thread.branchTrace.turns.clear();
  thread.branchTrace.takesBypasses =
      !scenario.focus.empty() && !llvm::is_contained(scenario.focus, thread.name);
  thread.visited.clear();
  thread.visited.resize(kernel.blocks.size());
  thread.lastSeen.reset();
  thread.polls = 0;
  thread.phasedCopies.clear();
  thread.lastProxyFence = 0;
  for (std::vector<Thread::GroupedCopy> &open : thread.groupedCopies)
    open.clear();
}

void Machine::resume(Thread &thread, Value result) const {
  const Operation &operation = operationAt(thread);
  thread.registers[operation.result] = {
      result.bits & operation.mask, result.unknown,
      result.undefined.over(result.undefined.bits & operation.mask)};
  ++thread.point.operation;
  thread.state = Thread::State::Running;
}

bool Machine::stop(Thread &thread, Obstacle::Cause cause, std::optional<ir::ValueId> instruction) {
  log.obstruct({cause, instruction});
  thread.state = Thread::State::Stopped;
  return false;
}

void Machine::reportMisuse(AsyncMisuse::Cause cause, const EventId &eventId) {
  log.report({.one = eventId.instruction, .variant = static_cast<uint32_t>(cause)},
             [&] { return AsyncMisuse{cause, log.stepOf(eventId)}; });
}

llvm::SmallVector<Value, 6> Machine::operandsOf(const Thread &thread,
                                                ir::ValueId instruction) const {
  llvm::SmallVector<Value, 6> values;
  for (const ir::ValueId operand : kernel[instruction].operands)
    values.push_back(thread.registers[program.slots[operand]]);
  return values;
}

bool Machine::isAddressable(Address address, uint64_t size) const {
  return pointsToObject(address) && windowOf(address + size) == windowOf(address) &&
         kernel.objects[objectOf(address)].space != ir::Space::Image;
}

Memory &Machine::memoryOf(Thread &thread, Pointer pointer) {
  const ir::Space space = program.spaces[objectOf(pointer.address)];
  if (space == ir::Space::Private)
    return thread.memory;
  return space == ir::Space::Shared ? pointer.ownerFor(thread).memory : globalMemory;
}

bool Machine::isInBounds(Address address, unsigned size) const {
  const Bounds &known = bounds[objectOf(address)];
  const int64_t offset = offsetOf(address);
  return (!known.hasStart || offset >= -known.halo) &&
         (!known.bytes || offset + size <= *known.bytes);
}

void Machine::reportNull(const EventId &access, Address address, uint64_t size) {
  llvm::SetVector<ir::ValueId> pointers;
  pointers.insert(kernel[access.instruction].operands.front());
  for (size_t done = 0; done < pointers.size(); ++done) {
    const ir::Instruction &source = kernel[pointers[done]];
    if (source.opcode == ir::Opcode::Offset || hasKind(source.opcode, ir::OpcodeKind::Forwarding))
      pointers.insert_range(source.operands);
    if (source.opcode == ir::Opcode::Address &&
        llvm::is_contained(scenario.nullArguments, source.as<ir::ObjectId>()))
      return log.report({.one = access.instruction}, [&] {
        return OutOfBounds{
            log.stepOf(access), {source.as<ir::ObjectId>(), offsetOf(address), size}, 0};
      });
  }
}

void Machine::touch(Thread &thread, const Access &access) {
  const ir::ObjectId object = objectOf(access.pointer.address);
  if (!isInBounds(access.pointer.address, access.data.size))
    log.report({.one = access.eventId.instruction,
                .variant = access.kind == AccessKind::Copy && access.eventId.writes},
               [&] {
                 return OutOfBounds{log.stepOf(access.eventId),
                                    {object, offsetOf(access.pointer.address), access.data.size},
                                    bounds[object].bytes};
               });
  const ir::Space space = program.spaces[object];
  if (space == ir::Space::Private)
    return;
  thread.lastSeen = access.eventId;
  if (program.mayBeWritten[object])
    races.observe(thread, access, space);
}

void Machine::checkAssumptions(ir::ValueId reader, Address address, unsigned size) {
  const ir::Object &object = kernel.objects[objectOf(address)];
  if ((object.distinct || object.sorted) && isInBounds(address, size) &&
      !assumptions.survive(address, size))
    log.voidRun({Obstacle::Cause::BrokenAssumption, reader});
}

Chunk Machine::peek(Thread &thread, const Access &access) {
  if (!isInBounds(access.pointer.address, access.data.size))
    return Chunk::of(Unknown, access.data.size);
  Memory &memory = memoryOf(thread, access.pointer);
  Chunk chunk = memory.read(access.pointer.address, access.data.size);
  chunk.undefined = undefined.read(memory, access);
  return chunk;
}

Chunk Machine::read(Thread &thread, const Access &access) {
  checkAssumptions(access.eventId.instruction, access.pointer.address, access.data.size);
  touch(thread, access);
  return peek(thread, access);
}

Chunk Machine::readAtLaunch(Thread &thread, ir::ValueId load, Address address, unsigned size) {
  checkAssumptions(load, address, size);
  Memory &memory = memoryOf(thread, {address});
  return program.mayBeWritten[objectOf(address)] ? memory.readAtLaunch(address, size)
                                                 : memory.read(address, size);
}

void Machine::write(Thread &thread, const Access &access) {
  touch(thread, access);
  const ir::ObjectId object = objectOf(access.pointer.address);
  if (const std::optional<Extent> &extent = bounds[object].extent;
      extent && kernel.objects[object].covers)
    coverage.noteWrite(access.eventId, access.pointer.address, access.data.size, *extent);
  Memory &memory = memoryOf(thread, access.pointer);
  memory.write(access.pointer.address, access.data);
  undefined.write(thread, memory, access);
}

std::optional<Address> Machine::addressInRow(ir::ObjectId image, int32_t y, int32_t z,
                                             uint64_t position) {
  // Rows are cut into pieces that are placed as they are needed, so any coordinates fit the window.
  const uint64_t piece = position >> RowBits;
  const uint64_t index = rows.try_emplace({y, z, piece}, rows.size()).first->second;
  const Address address = startOf(image) + (index << (RowBits + 1)) + (position & lowBits(RowBits));
  if (objectOf(address) != image)
    return std::nullopt;
  return address;
}

void Machine::setExtent(ir::ValueId instruction, int64_t count) {
  const auto [object, elementBytes] = kernel[instruction].as<ir::ExtentOf>();
  const uint64_t exact =
      llvm::SaturatingMultiply<uint64_t>(std::max<int64_t>(count, 0), elementBytes);
  const auto bytes = static_cast<int64_t>(std::min<uint64_t>(exact, INT64_MAX));
  Bounds &known = bounds[object];
  if (kernel[instruction].opcode == ir::Opcode::Halo)
    known = {true, known.bytes, known.extent, bytes};
  else if (!known.extent || known.extent->bytes < bytes)
    known = {true, bytes, Extent{instruction, bytes, elementBytes}, known.halo};
}

void Machine::findCoverageGaps() {
  for (const ir::ObjectId object : kernel.objects.ids())
    if (const std::optional<Extent> &extent = bounds[object].extent;
        extent && kernel.objects[object].covers &&
        !llvm::is_contained(scenario.nullArguments, object))
      coverage.findGap(object, *extent);
}

ir::Table<ir::ObjectId, Contents> Machine::contents() const {
  ir::Table<ir::ObjectId, Contents> all;
  for (const Bounds &known : bounds)
    all.add({known.bytes, {}});
  globalMemory.describe(all);
  return all;
}

void Machine::spend(uint64_t count) {
  steps += count;
  bool isExhausted = footprint.bytes > Footprint::Limit;
  if (steps >= nextClockReading) {
    nextClockReading = steps + StepsBetweenClockReadings;
    isExhausted |= CpuClock::now() >= options.deadline || order.now() > INT32_MAX;
  }
  if (isExhausted)
    log.endRun({Obstacle::Cause::OutOfSteps, std::nullopt});
}

} // namespace gpuproof::interpreter
