#include "interpreter/schedule/Executor.h"

#include "interpreter/machine/Accesses.h"
#include "interpreter/machine/DistributedShared.h"
#include "interpreter/sync/Synchronise.h"
#include "ir/Evaluate.h"

namespace gpuproof::interpreter {
namespace {

using ir::Opcode;

/// Whether other threads may tell when it runs.
bool isVisible(Opcode opcode) {
  using enum ir::OpcodeKind;
  return hasKind(opcode, Access, AtomicAccess, AsyncCopy, AsyncWait, CountingBarrier);
}

} // namespace

bool Executor::checkNoWrap(Thread &thread, const Operation &operation) {
  const Value a = thread.registers[operation.operands[0]];
  const Value b = thread.registers[operation.operands[1]];
  const std::array<ir::Scalar, 2> operands = {
      {{a.bits, operation.firstOperandWidth}, {b.bits, operation.firstOperandWidth}}};
  // An unknown result decides nothing in this run, so the assumption about it does not matter.
  if (a.unknown || b.unknown || !ir::overflows(machine.kernel[operation.instruction], operands))
    return true;
  if (overflows) {
    overflows->insert(operation.instruction);
    return true;
  }
  machine.log.voidRun({Obstacle::Cause::BrokenAssumption, operation.instruction});
  return machine.stop(thread, Obstacle::Cause::BrokenAssumption, operation.instruction);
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

bool Executor::sample(Thread &thread, const Operation &operation) const {
  const auto operands = machine.operandsOf(thread, operation.instruction);
  thread.registers[operation.result] = {
      machine.input.sample(machine.kernel[operation.instruction], operands), anyUnknown(operands)};
  return true;
}

bool Executor::checkIndex(Thread &thread, const Operation &operation) {
  const Value index = thread.registers[operation.operands[0]];
  const Value length = thread.registers[operation.operands[1]];
  const Value array = thread.registers[operation.operands[2]];
  if (index.unknown || length.unknown)
    return overflows || machine.stop(thread, Obstacle::Cause::UnknownValue, operation.instruction);
  if (index.bits >= length.bits)
    machine.log.report({operation.instruction}, [&] {
      BadIndex fault{machine.log.stepOf(thread.eventId(operation.instruction)),
                     static_cast<int64_t>(index.bits), length.bits};
      if (const Address own = ownAddressOf(machine, array.bits);
          !array.unknown && machine.pointsToObject(own))
        fault.array = {objectOf(own), offsetOf(own), 1};
      return fault;
    });
  return true;
}

bool Executor::checkOperand(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const Value holds = thread.registers[operation.operands[0]];
  if (overflows || (!holds.unknown && holds.bits != 0))
    return true;
  if (holds.unknown)
    return machine.stop(thread, Obstacle::Cause::UnknownValue, id);
  machine.log.report({id}, [&] {
    return BadOperand{machine.log.stepOf(thread.eventId(id)), machine.kernel[id].as<ir::Rule>(),
                      thread.registers[operation.operands[1]].bits};
  });
  thread.state = Thread::State::Stopped;
  return false;
}

bool Executor::checkAlignment(Thread &thread, const Operation &operation) {
  const Value pointer = thread.registers[operation.operands[0]];
  const Value bytes = thread.registers[operation.operands[1]];
  const Address address = ownAddressOf(machine, pointer.bits);
  // The access that follows stops at a pointer which is unknown or wild.
  if (!pointer.unknown && !bytes.unknown && machine.pointsToObject(address) &&
      std::has_single_bit(bytes.bits) && address % bytes.bits != 0)
    machine.log.report({operation.instruction}, [&] {
      return Misaligned{machine.log.stepOf(thread.eventId(operation.instruction)),
                        {objectOf(address), offsetOf(address), bytes.bits}};
    });
  return true;
}

bool Executor::checkOverflow(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const Value a = thread.registers[operation.operands[0]];
  const Value b = thread.registers[operation.operands[1]];
  const int64_t left = llvm::SignExtend64(a.bits, operation.firstOperandWidth);
  const int64_t right = llvm::SignExtend64(b.bits, operation.firstOperandWidth);
  if (overflows || a.unknown || b.unknown ||
      !ir::overflows(machine.kernel[id].as<ir::ExactOperation>(), left, right))
    return true;
  machine.log.report({id},
                     [&] { return Overflow{machine.log.stepOf(thread.eventId(id)), left, right}; });
  thread.state = Thread::State::Stopped;
  return false;
}

bool Executor::checkCondition(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const Value condition = thread.registers[operation.operands[0]];
  if (overflows || (!condition.unknown && condition.bits != 0))
    return true;
  if (operation.opcode != Opcode::Assert)
    machine.log.voidRun(
        {condition.unknown ? Obstacle::Cause::UnknownValue : Obstacle::Cause::BrokenAssumption,
         id});
  else if (condition.unknown)
    machine.log.obstruct({Obstacle::Cause::UnknownValue, id});
  else
    machine.log.report({id},
                       [&] { return FailedAssertion{machine.log.stepOf(thread.eventId(id))}; });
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
  case Opcode::Havoc:
  case Opcode::Undefined: {
    const Iteration when = thread.point.iteration;
    const uint64_t place = mix(mix(llvm::Make_64(thread.block, thread.number), ir::indexOf(id)),
                               llvm::Make_64(when.outer, when.count));
    result = {machine.input.arbitrary(place) & operation.mask, !machine.input.fillsUnset()};
    if (operation.opcode == Opcode::Undefined)
      result.undefined =
          machine.undefined.add({instruction.has<ir::Text>() ? UndefinedUse::Cause::Variable
                                                             : UndefinedUse::Cause::MissingLane,
                                 thread.eventId(id)},
                                instruction.width);
    return true;
  }
  case Opcode::LifetimeStart: {
    const ir::ObjectId object = objectOf(thread.registers[operation.operands[0]].bits);
    thread.memory.forget(object, *machine.kernel.objects[object].bytes);
    return true;
  }
  case Opcode::PixelLoad:
  case Opcode::PixelStore:
    return accessPixel(machine, thread, operation);
  case Opcode::MapSharedRank:
    return mapSharedRank(machine, thread, operation);
  case Opcode::Fence:
  case Opcode::Barrier:
  case Opcode::Collective:
  case Opcode::WorkGroupCopy:
  case Opcode::WaitGroupEvents:
  case Opcode::AsyncCopy:
  case Opcode::AsyncWaitGroup:
  case Opcode::ProxyFence:
  case Opcode::NamedBarrier:
  case Opcode::MbarrierInit:
  case Opcode::MbarrierArrive:
  case Opcode::MbarrierWait:
    if (!overflows)
      return synchronise(machine, thread, id);
    result = Unknown;
    return true;
  case Opcode::Extent:
  case Opcode::Halo: {
    const Value count = thread.registers[operation.operands[0]];
    if (count.unknown)
      return overflows || machine.stop(thread, Obstacle::Cause::UnknownValue, id);
    machine.setExtent(id, static_cast<int64_t>(count.bits));
    return true;
  }
  case Opcode::CheckOperand:
    return checkOperand(thread, operation);
  case Opcode::CheckAlignment:
    return checkAlignment(thread, operation);
  case Opcode::CheckOverflow:
    return checkOverflow(thread, operation);
  case Opcode::Require:
  case Opcode::Assume:
  case Opcode::Assert:
    return checkCondition(thread, operation);
  case Opcode::Trap:
    machine.log.endRun({Obstacle::Cause::Trapped, id});
    return machine.stop(thread, Obstacle::Cause::Trapped, id);
  case Opcode::Unsupported:
    return machine.stop(thread, Obstacle::Cause::Unsupported, id);
#define IR_COMPUTATION(Name, ...) case Opcode::Name:
#include "ir/Opcodes.def"
    return evaluate(thread, operation);
  // `execute` or `Program` deals with these, and a finished kernel has no `KeepAlive`.
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::Atomic:
  case Opcode::CheckIndex:
  case Opcode::Constant:
  case Opcode::Parameter:
  case Opcode::Address:
  case Opcode::Uncomputed:
  case Opcode::OtherThread:
  case Opcode::Phi:
  case Opcode::KeepAlive:
  case Opcode::ValueRange:
    break;
  }
  llvm_unreachable("not an instruction that runs here");
}

/// The commonest operations are computed in place, and the others by `ir::evaluate`.
LLVM_ATTRIBUTE_ALWAYS_INLINE bool Executor::executeDefined(Thread &thread,
                                                           const Operation &operation) {
  Value *const registers = thread.registers.data();
  const Value &a = registers[operation.operands[0]];
  const Value &b = registers[operation.operands[1]];
  const auto give = [&](uint64_t bits) {
    registers[operation.result] = {bits & operation.mask, a.unknown || b.unknown};
    return true;
  };
  const auto giveChecked = [&](uint64_t bits) {
    return (!operation.assumesNoWrap || checkNoWrap(thread, operation)) && give(bits);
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
  case Opcode::Concat:
    return give(a.bits | b.bits << operation.firstOperandWidth);
  case Opcode::Shl:
  case Opcode::LShr:
    if (b.bits >= operation.firstOperandWidth)
      return executeRare(thread, operation);
    return give(operation.opcode == Opcode::Shl ? a.bits << b.bits : a.bits >> b.bits);
  case Opcode::Extract:
    return give(a.bits >> machine.kernel[operation.instruction].as<ir::Bits>().value);
  case Opcode::Select:
    registers[operation.result] =
        a.unknown ? Unknown : registers[operation.operands[a.bits != 0 ? 1 : 2]];
    return true;
  case Opcode::Offset:
    if (!a.unknown && !b.unknown && windowOf(a.bits + b.bits) != windowOf(a.bits))
      return machine.stop(thread, Obstacle::Cause::WildPointer, operation.instruction);
    return give(a.bits + b.bits);
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::Atomic:
    return accessMemory(machine, thread, operation);
  case Opcode::CheckIndex:
    return checkIndex(thread, operation);
  case Opcode::Sample:
    return sample(thread, operation);
  default:
    return executeRare(thread, operation);
  }
}

bool Executor::executeTainted(Thread &thread, const Operation &operation) {
  const ir::ValueId id = operation.instruction;
  const Taint taint = machine.undefined.execute(thread, id, machine.operandsOf(thread, id));
  if (!executeDefined(thread, operation))
    return false;
  if (!isEffect(operation.opcode))
    thread.registers[operation.result].undefined = taint;
  return true;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE bool Executor::execute(Thread &thread, const Operation &operation) {
  uint64_t undefinedBits = 0;
  for (const Slot operand : operation.operands)
    undefinedBits |= thread.registers[operand].undefined.bits;
  return undefinedBits == 0 && !operation.hasMoreOperands ? executeDefined(thread, operation)
                                                          : executeTainted(thread, operation);
}

void Executor::branch(Thread &thread) {
  const Segment &segment = machine.program.segments[thread.point.block];
  if (segment.edges.empty()) {
    thread.state = Thread::State::Exited;
    return;
  }
  const Edge *edge = &segment.edges.front();
  if (segment.bypass && thread.branchTrace.takesBypasses) {
    edge = &*segment.bypass;
  } else if (segment.edges.size() == 2) {
    const Value condition = thread.registers[segment.condition];
    if (condition.undefined)
      machine.undefined.branch(thread, condition.undefined);
    if (condition.unknown) {
      machine.stop(thread, Obstacle::Cause::UnknownValue,
                   machine.kernel.blocks[thread.point.block].condition);
      return;
    }
    if (condition.bits == 0)
      edge = &segment.edges.back();
    if (thread.branchTrace.turns.size() < BranchTrace::Limit)
      thread.branchTrace.turns.push_back(condition.bits == 0);
  }

  const size_t phis = edge->moves.size();
  if (phiValues.size() < phis)
    phiValues.resize(phis);
  for (size_t phi = 0; phi < phis; ++phi)
    phiValues[phi] = thread.registers[edge->moves[phi].from];
  for (size_t phi = 0; phi < phis; ++phi)
    thread.registers[edge->moves[phi].to] = phiValues[phi];
  machine.flow.follow(*edge, thread.point);
  thread.visited.set(indexOf(edge->target));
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
  while (thread.state == Thread::State::Running && taken < steps && !thread.isPolling()) {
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
    if (isVisible(operation.opcode))
      return machine.spend(taken);
  }
  branch(thread);
  machine.spend(taken);
}

} // namespace gpuproof::interpreter
