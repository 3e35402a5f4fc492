// Executes the instructions of one thread.
#include "replay/Executor.h"

#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace gpuproof::replay {
namespace {

using ir::Opcode;
using Cause = Obstacle::Cause;

bool anyUnknown(llvm::ArrayRef<Value> values) {
  return llvm::any_of(values, [](const Value &value) { return value.unknown; });
}

bool isAccess(Opcode opcode) { return opcode >= Opcode::Load && opcode <= Opcode::PixelStore; }

/// What an atomic that writes leaves in memory, with any bits above the width.
uint64_t combine(ir::AtomicOperation operation, uint64_t old, uint64_t operand, unsigned width) {
  const auto real = [&](uint64_t bits) { return ir::decodeFloat({bits, width}); };
  const bool oldIsLess = llvm::SignExtend64(old, width) < llvm::SignExtend64(operand, width);
  using enum ir::AtomicOperation;
  // clang-format off
  switch (operation) {
  case Load:            return old;
  case Store:
  case Exchange:
  case CompareExchange: return operand;
  case Add:             return old + operand;
  case Sub:             return old - operand;
  case And:             return old & operand;
  case Nand:            return ~(old & operand);
  case Or:              return old | operand;
  case Xor:             return old ^ operand;
  case SMin:            return oldIsLess ? old : operand;
  case SMax:            return oldIsLess ? operand : old;
  case UMin:            return std::min(old, operand);
  case UMax:            return std::max(old, operand);
  case IncrementWrap:   return old >= operand ? 0 : old + 1;
  case DecrementWrap:   return old == 0 || old > operand ? operand : old - 1;
  case FloatAdd:        return ir::encodeFloat(real(old) + real(operand), width);
  case FloatMin:        return ir::encodeFloat(std::fmin(real(old), real(operand)), width);
  case FloatMax:        return ir::encodeFloat(std::fmax(real(old), real(operand)), width);
  }
  // clang-format on
  llvm_unreachable("unknown atomic operation");
}

} // namespace

bool Executor::stop(Thread &thread, Cause cause, std::optional<ir::ValueId> instruction) {
  machine.log.obstruct({cause, instruction});
  thread.state = Thread::State::Stopped;
  return false;
}

bool Executor::keepsPromise(Thread &thread, const Operation &operation) {
  const Value a = thread.registers[operation.operands[0]];
  const Value b = thread.registers[operation.operands[1]];
  const std::array<ir::Scalar, 2> operands = {
      {{a.bits, operation.firstOperandWidth}, {b.bits, operation.firstOperandWidth}}};
  // An unknown result decides nothing in this run, so the promise about it does not matter.
  if (a.unknown || b.unknown || !ir::overflows(machine.kernel[operation.instruction], operands))
    return true;
  if (overflows) {
    overflows->insert(operation.instruction);
    return true;
  }
  machine.log.voidRun({Cause::BrokenAssumption, operation.instruction});
  return stop(thread, Cause::BrokenAssumption, operation.instruction);
}

bool Executor::evaluate(Thread &thread, const Operation &operation) const {
  const ir::Instruction &instruction = machine.kernel[operation.instruction];
  std::array<ir::Scalar, 3> operands{};
  const size_t count = instruction.operands.size();
  bool unknown = false;
  for (size_t index = 0; index < count; ++index) {
    const Value &value = thread.registers[operation.operands[index]];
    operands[index] = {value.bits, machine.kernel[instruction.operands[index]].width};
    unknown |= value.unknown;
  }
  const std::optional<uint64_t> bits =
      unknown ? std::nullopt : ir::evaluate(instruction, {operands.data(), count});
  thread.registers[operation.result] = bits ? Value{*bits} : Unknown;
  return true;
}

Value Executor::updateAtomically(Thread &thread, const Operation &operation, Address address) {
  const ir::Instruction &instruction = machine.kernel[operation.instruction];
  const auto [function, scope, order] = instruction.as<ir::AtomicAccess>();
  const unsigned size = instruction.width / 8;
  const Value operand = thread.registers[operation.operands[1]];
  const Value expected = thread.registers[operation.operands[2]];
  const Value old = machine.peek(thread, address, size).value();
  machine.races.noteAtomic(order != ir::Order::Relaxed);

  Access access{thread.stamp(operation.instruction),
                address,
                {size},
                scope == ir::Scope::Block ? AccessKind::BlockAtomic : AccessKind::DeviceAtomic};
  const bool compares = function == ir::AtomicOperation::CompareExchange;
  const bool mayFail = compares && (old.unknown || expected.unknown);
  if (function == ir::AtomicOperation::Load || mayFail || (compares && old.bits != expected.bits)) {
    // A comparison that fails only reads.
    machine.read(thread, access);
    if (mayFail)
      machine.memoryOf(thread, address).write(address, Chunk::of(Unknown, size));
    return old;
  }

  const bool replaces =
      function == ir::AtomicOperation::Store || function == ir::AtomicOperation::Exchange;
  access.stamp.writes = true;
  access.data =
      Chunk::of({combine(function, old.bits, operand.bits, instruction.width) & operation.mask,
                 operand.unknown || (old.unknown && !replaces)},
                size);
  machine.write(thread, access);
  return old;
}

bool Executor::accessMemory(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const ir::Instruction &instruction = machine.kernel[id];
  const bool stores = operation.opcode == Opcode::Store;
  const unsigned size = (stores ? machine.kernel[instruction.operands[1]] : instruction).width / 8;
  const auto [address, unknown] = thread.registers[operation.operands[0]];
  const bool isValid = !unknown && machine.isAddressable(address, size);
  Value &result = thread.registers[operation.result];

  // A thread must not stop short of its precondition, which decides whether the run counts.
  if (instruction.has<ir::AtLaunch>())
    result = isValid ? machine.readAtLaunch(thread, id, address, size).value() : Unknown;
  else if (!isValid)
    return stop(thread, unknown ? Cause::UnknownValue : Cause::WildPointer, id);
  else if (stores)
    machine.write(thread, {thread.stamp(id, true), address,
                           Chunk::of(thread.registers[operation.operands[1]], size)});
  else if (operation.opcode == Opcode::Atomic)
    result = updateAtomically(thread, operation, address);
  else
    result = machine.read(thread, {thread.stamp(id), address, {size}}).value();
  return true;
}

/// Each component gets bytes of its own, so that only like components are compared by value.
bool Executor::accessPixel(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const ir::Instruction &instruction = machine.kernel[id];
  const auto operands = machine.operandsOf(thread, id);
  if (anyUnknown(llvm::ArrayRef(operands).take_front(4)))
    return stop(thread, Cause::UnknownValue, id);
  const ir::ObjectId image = objectOf(operands[0].bits);
  if (!machine.pointsToObject(operands[0].bits) ||
      machine.kernel.objects[image].space != ir::Space::Image)
    return stop(thread, Cause::WildPointer, id);

  const auto [span, component] = instruction.as<ir::PixelAccess>();
  const auto coordinate = [&](size_t index) { return static_cast<int32_t>(operands[index].bits); };
  const Place pixel = {image, coordinate(1), span, coordinate(2), coordinate(3)};
  Value &result = thread.registers[operation.result];
  result = Unknown;
  if (pixel.offset < 0 || pixel.y < 0 || pixel.z < 0)
    return true; // No image has such a pixel.

  const bool stores = operation.opcode == Opcode::PixelStore;
  const unsigned size =
      llvm::divideCeil((stores ? machine.kernel[instruction.operands[4]] : instruction).width, 8);
  const bool countsBytes = machine.kernel.language == ir::Language::Cuda;
  if (countsBytes && (component + 1U) * size > span)
    return stop(thread, Cause::Unsupported, id);
  const uint64_t position = countsBytes ? pixel.offset + uint64_t{component} * size
                                        : (pixel.offset * 4 + component) * sizeof(uint64_t);
  const std::optional<Address> address = machine.addressInRow(image, pixel.y, pixel.z, position);
  if (!address)
    return stop(thread, Cause::OutOfSteps, id);

  const Access access{.stamp = thread.stamp(id, stores),
                      .address = *address,
                      .data = Chunk::of(stores ? operands[4] : Value{}, size),
                      .pixel = &pixel};
  if (!stores) {
    result = machine.read(thread, access).value();
    result.bits &= operation.mask;
    return true;
  }
  machine.write(thread, access);
  if (!countsBytes) // The image's format, which is not known, converts what is written.
    machine.memoryOf(thread, *address).write(*address, Chunk::of(Unknown, sizeof(uint64_t)));
  return true;
}

bool Executor::checkIndex(Thread &thread, const Operation &operation) {
  const Value index = thread.registers[operation.operands[0]];
  const Value length = thread.registers[operation.operands[1]];
  const Value array = thread.registers[operation.operands[2]];
  if (index.unknown || length.unknown)
    return overflows || stop(thread, Cause::UnknownValue, operation.instruction);
  if (index.bits >= length.bits)
    machine.log.report({operation.instruction}, [&] {
      BadIndex fault{machine.log.stepOf(thread.stamp(operation.instruction)),
                     static_cast<int64_t>(index.bits), length.bits};
      if (!array.unknown && machine.pointsToObject(array.bits))
        fault.array = {objectOf(array.bits), offsetOf(array.bits), 1};
      return fault;
    });
  return true;
}

bool Executor::checkCondition(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const Value condition = thread.registers[operation.operands[0]];
  if (overflows || (!condition.unknown && condition.bits != 0))
    return true;
  if (operation.opcode != Opcode::Assert)
    machine.log.voidRun({condition.unknown ? Cause::UnknownValue : Cause::BrokenAssumption, id});
  else if (condition.unknown)
    machine.log.obstruct({Cause::UnknownValue, id});
  else
    machine.log.report({id}, [&] { return FailedAssertion{machine.log.stepOf(thread.stamp(id))}; });
  // C's `assert` is a branch to a constant failure, and aborts. A directive is only a comment.
  if (operation.opcode == Opcode::Assert && !condition.unknown &&
      machine.kernel[machine.kernel[id].operands[0]].opcode != Opcode::Constant)
    return true;
  thread.state = Thread::State::Stopped;
  return false;
}

bool Executor::executeRare(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const ir::Instruction &instruction = machine.kernel[id];
  Value &result = thread.registers[operation.result];
  switch (operation.opcode) {
  case Opcode::Launch:
    result = {machine.launch.query(instruction.as<ir::LaunchQuery>(), thread.name) &
              operation.mask};
    return true;
  case Opcode::Arbitrary: {
    const Iteration when = thread.point.iteration;
    const uint64_t place = mix(mix(llvm::Make_64(thread.block, thread.number), ir::indexOf(id)),
                               llvm::Make_64(when.outer, when.count));
    result = {machine.input.arbitrary(place) & operation.mask, !machine.input.fillsUnset()};
    return true;
  }
  case Opcode::Sample: {
    const auto operands = machine.operandsOf(thread, id);
    result = {machine.input.sample(instruction, operands), anyUnknown(operands)};
    return true;
  }
  case Opcode::PixelLoad:
  case Opcode::PixelStore:
    return accessPixel(thread, operation);
  case Opcode::Fence:
    machine.races.noteFence();
    return true;
  case Opcode::Barrier:
  case Opcode::Copy:
  case Opcode::Wait:
    if (teamOf(instruction) != ir::Team::Block && teamOf(instruction) != ir::Team::Grid)
      return stop(thread, Cause::Unsupported, id);
    if (!overflows && anyUnknown(machine.operandsOf(thread, id)))
      return stop(thread, Cause::UnknownValue, id);
    thread.state = Thread::State::Waiting;
    return false;
  case Opcode::Extent: {
    const Value count = thread.registers[operation.operands[0]];
    if (count.unknown)
      return overflows || stop(thread, Cause::UnknownValue, id);
    machine.setExtent(id, static_cast<int64_t>(count.bits));
    return true;
  }
  case Opcode::Require:
  case Opcode::Assume:
  case Opcode::Assert:
    return checkCondition(thread, operation);
  case Opcode::Trap:
    machine.log.endRun({Cause::Trapped, id});
    return stop(thread, Cause::Trapped, id);
  default:
    return stop(thread, Cause::Unsupported, id);
  }
}

/// The commonest operations are computed in place, and the others by `ir::evaluate`.
LLVM_ATTRIBUTE_ALWAYS_INLINE bool Executor::execute(Thread &thread, const Operation &operation) {
  Value *const registers = thread.registers.data();
  const Value &a = registers[operation.operands[0]];
  const Value &b = registers[operation.operands[1]];
  const auto give = [&](uint64_t bits) {
    registers[operation.result] = {bits & operation.mask, a.unknown || b.unknown};
    return true;
  };
  const auto giveChecked = [&](uint64_t bits) {
    return (!operation.promisesNoWrap || keepsPromise(thread, operation)) && give(bits);
  };
  const auto signedOf = [&](const Value &value) {
    return llvm::SignExtend64(value.bits, operation.firstOperandWidth);
  };

  switch (operation.opcode) {
  case Opcode::Add:
    return giveChecked(a.bits + b.bits);
  case Opcode::Sub:
    return giveChecked(a.bits - b.bits);
  case Opcode::Mul:
    return giveChecked(a.bits * b.bits);
  case Opcode::And:
    return give(a.bits & b.bits);
  case Opcode::Or:
    return give(a.bits | b.bits);
  case Opcode::Xor:
    return give(a.bits ^ b.bits);
  case Opcode::Equal:
    return give(a.bits == b.bits);
  case Opcode::ULess:
    return give(a.bits < b.bits);
  case Opcode::SLess:
    return give(signedOf(a) < signedOf(b));
  case Opcode::ZExt:
    return give(a.bits);
  case Opcode::SExt:
    return give(signedOf(a));
  case Opcode::Select:
    registers[operation.result] =
        a.unknown ? Unknown : registers[operation.operands[a.bits != 0 ? 1 : 2]];
    return true;
  case Opcode::Offset:
    if (!a.unknown && !b.unknown && windowOf(a.bits + b.bits) != windowOf(a.bits))
      return stop(thread, Cause::WildPointer, operation.instruction);
    return give(a.bits + b.bits);
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::URem:
  case Opcode::SRem:
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
  case Opcode::Extract:
  case Opcode::Concat:
  case Opcode::Math:
    return evaluate(thread, operation);
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::Atomic:
    return accessMemory(thread, operation);
  case Opcode::CheckIndex:
    return checkIndex(thread, operation);
  default:
    return executeRare(thread, operation);
  }
}

void Executor::branch(Thread &thread) {
  const Segment &segment = machine.program.segments[thread.point.block];
  if (segment.edges.empty()) {
    thread.state = Thread::State::Exited;
    return;
  }
  const Edge *edge = &segment.edges.front();
  if (segment.edges.size() == 2) {
    const Value condition = thread.registers[segment.condition];
    if (condition.unknown) {
      stop(thread, Cause::UnknownValue, machine.kernel.blocks[thread.point.block].condition);
      return;
    }
    if (condition.bits == 0)
      edge = &segment.edges.back();
    if (thread.trail.turns.size() < Trail::Limit)
      thread.trail.turns.push_back(condition.bits == 0);
  }

  const size_t phis = edge->moves.size();
  if (phiValues.size() < phis)
    phiValues.resize(phis);
  for (size_t phi = 0; phi < phis; ++phi)
    phiValues[phi] = thread.registers[edge->moves[phi].from];
  for (size_t phi = 0; phi < phis; ++phi)
    thread.registers[edge->moves[phi].to] = phiValues[phi];
  machine.flow.follow(*edge, thread.point);
}

void Executor::prepare(Thread &thread) {
  if (!thread.registers.empty())
    return;
  thread.registers = machine.program.registers;
  machine.footprint.bytes += thread.registers.size() * sizeof(Value);
}

void Executor::run(Thread &thread, uint64_t steps) {
  prepare(thread);
  const Operation *const operations = machine.program.operations.data();
  uint64_t taken = 0;
  while (thread.state == Thread::State::Running && taken < steps) {
    const uint32_t end = machine.program.segments[thread.point.block].end;
    uint32_t next = thread.point.operation;
    while (next != end && execute(thread, operations[next]))
      ++next;
    taken += next - std::exchange(thread.point.operation, next) + 1;
    if (next == end)
      branch(thread);
  }
  machine.spend(taken);
}

void Executor::step(Thread &thread) {
  prepare(thread);
  const uint32_t end = machine.program.segments[thread.point.block].end;
  uint64_t taken = 1;
  for (; thread.point.operation != end; ++taken) {
    const Operation &operation = machine.operationAt(thread);
    if (!execute(thread, operation))
      return machine.spend(taken);
    ++thread.point.operation;
    if (isAccess(operation.opcode))
      return machine.spend(taken);
  }
  branch(thread);
  machine.spend(taken);
}

void Executor::resume(Thread &thread, Value result) const {
  thread.registers[machine.operationAt(thread).result] = result;
  ++thread.point.operation;
  thread.state = Thread::State::Running;
  thread.trail.start = thread.point;
  thread.trail.turns.clear();
}

} // namespace gpuproof::replay
