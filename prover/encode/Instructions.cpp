// The value and the events of each instruction, other than those with a file of their own.
#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {

using ir::Opcode;

void Encoder::addFact(Term holds, Fact::Source source) {
  ++clock;
  if (Term fact = implies(guard, holds); !fact.isTrue())
    trace->facts.push_back({fact, source, clock, currentLoop});
}

bool Encoder::emit(ir::ValueId id, Term condition, decltype(Event::action) action) {
  Term happens = guard & condition;
  if (happens.isFalse())
    return false;
  if (const auto *access = std::get_if<Access>(&action))
    accessed.push_back({trace->events.size(), 0, access->bytes});
  trace->events.push_back(
      {id, happens, currentLoop, ++clock, memory.state.epoch, std::move(action)});
  return true;
}

void Encoder::applyExploredRange(ir::ValueId id) {
  auto found = options.explored->ranges.find(id);
  if (found == options.explored->ranges.end() || values[id].term.isFormula())
    return;
  Interval range{found->second.low, found->second.high};
  // A pointer's range is that of its offset.
  Value &value = values[id];
  if (options.explored->indices.contains(id))
    addFact(within(value.object ? value.term : number(id, true), range), Fact::Source::Semantics);
  if (const Interval both = intersect(value.range, range);
      !value.object && Interval::ofBits(kernel[id].width, true).contains(value.range) &&
      !both.isEmpty())
    value.range = both;
}

Value Encoder::launchValue(ir::LaunchQuery query) {
  const Launch &launch = trace->launch;
  size_t axis = query.axis;
  switch (query.value) {
  case ir::LaunchValue::ThreadId:
    return Value::of(launch.self.thread[axis]);
  case ir::LaunchValue::BlockId:
    return Value::of(launch.self.block[axis]);
  case ir::LaunchValue::BlockSize:
    return Value::of(launch.blockSize[axis]);
  case ir::LaunchValue::GridSize:
    return Value::of(launch.gridSize[axis]);
  case ir::LaunchValue::GlobalOffset:
    return Value::of(launch.globalOffset[axis]);
  case ir::LaunchValue::GlobalId:
    return Value::of(launch.self.block[axis] * launch.blockSize[axis] + launch.self.thread[axis] +
                     launch.globalOffset[axis]);
  case ir::LaunchValue::Dimensions:
    return Value::of(launch.dimensions);
  case ir::LaunchValue::ClusterSize:
    return Value::of(launch.clusterSize[axis]);
  case ir::LaunchValue::SubGroupSize:
    return Value::of(launch.subGroupSize);
  }
  llvm_unreachable("every query is handled");
}

/// Tries the first, second and last thread, with all else as near to 0 as it can be. A mistaken yes
/// only gives up an assumption.
bool Encoder::overflowsInSmallestLaunch(Term exact, Interval type) const {
  return unlessTooLarge(
      [&] {
        return !type.contains(smallestLaunch.evaluate(exact)) ||
               !type.contains(Model().evaluate(exact)) ||
               !type.contains(secondThread.evaluate(exact));
      },
      true);
}

Value Encoder::arithmetic(ir::ValueId id, llvm::ArrayRef<Value> operands) {
  const ir::Instruction &instruction = kernel[id];
  Value exact =
      instruction.has<ir::NoWrap>() ? operations.computeExactly(instruction, operands) : Value();
  if (exact) {
    Interval type =
        Interval::ofBits(instruction.width, instruction.as<ir::NoWrap>() != ir::NoWrap::Counter);
    if (type.contains(exact.range))
      return exact;
    Interval fitting = intersect(exact.range, type);
    const bool isFar = isFarCounter(id, exact.term, type);
    if (isFar || (!fitting.isEmpty() && !overflowsInSmallestLaunch(exact.term, type))) {
      if (!isSummarising) {
        trace->assumedNotToWrap.push_back({id, guard, currentLoop, clock, {exact.term, type}});
        addFact(within(exact.term, type), Fact::Source::NoWrap);
      }
      return {exact.term, isFar ? type : fitting};
    }
    if (!isSummarising)
      trace->takenToWrap.push_back(id);
  }
  return operations.compute(instruction, operands, facts.isRelevant(id));
}

Value Encoder::compute(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  if (const Value exact = fromExactFloats(id))
    return exact;
  if (const Value hash = hashValue(id))
    return hash;
  values[id] =
      arithmetic(id, Values(llvm::map_range(instruction.operands,
                                            [&](ir::ValueId operand) { return values[operand]; })));
  if (instruction.has<ir::MathFunction>() && facts.isRelevant(id)) {
    if (const Value lanes = countLanes(id))
      values[id] = lanes;
    else
      boundBitCount(id);
    noteLeader(id);
  }
  const Value common = butterflyStep(id);
  if (common && facts.isRelevant(id) && instruction.opcode != Opcode::Math)
    addFact(equal(operations.read(common, instruction.width, true).term, number(id, true)),
            Fact::Source::Auxiliary);
  return common ? common : values[id];
}

void Encoder::checkOverflow(ir::ValueId id) {
  const ir::op::CheckOverflow check(kernel[id]);
  const auto [opcode, width, isSigned] = kernel[id].as<ir::ExactOperation>();
  const Value exact =
      operations.computeExactly({opcode, kernel[check.left()].width, {}, ir::NoWrap::Signed},
                                {values[check.left()], values[check.right()]});
  const Interval type = Interval::ofBits(width, isSigned);
  if (isSummarising || (exact && type.contains(exact.range)))
    return;
  emit(id, pool.truth(true), ExactValue{exact.term, type});
  // The conversion that follows reads the value, and has no `NoWrap` to say that it fits.
  if (exact && width < kernel[check.left()].width)
    operations.setKnowledge(operations.knowledge() & within(exact.term, type));
}

Value Encoder::havoc(ir::ValueId id, Approximation why) {
  return memory.arbitrary({why, kernel[id].location}, kernel[id].width, facts.isSigned[id] != 0,
                          iterations);
}

/// Of the instruction whose event comes next.
void Encoder::noteRelease(ir::ValueId id, ir::MemoryOrder order) {
  if (releases(order))
    trace->releases.push_back(
        {trace->events.size(), {Approximation::FenceOrder, kernel[id].location}});
}

void Encoder::execute(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  Value &result = values[id];
  switch (instruction.opcode) {
  case Opcode::Constant: {
    Term bits = pool.constant(instruction.as<ir::Bits>().value);
    result = operations.fromNumber(Value::of(reduceCoefficients(bits, instruction.width)),
                                   instruction.width);
    break;
  }
  case Opcode::Parameter:
    result = operations.fromNumber(
        Value::of(trace->launch.arguments[instruction.as<ir::ParameterId>()]), instruction.width);
    break;
  case Opcode::Address:
    result = {pool.constant(0), Interval::point(0),
              pool.constant(indexOf(instruction.as<ir::ObjectId>()))};
    break;
  case Opcode::Launch:
    result = launchValue(instruction.as<ir::LaunchQuery>());
    break;
  case Opcode::Havoc:
  case Opcode::Undefined:
  case Opcode::Uncomputed:
    // Using an event that was never set is a fault whatever its bits, so any non-event will do.
    result = facts.isRelevant.isEvent(id) ? Value::of(pool.constant(1))
                                          : havoc(id, instruction.opcode == Opcode::Uncomputed
                                                          ? Approximation::UncomputedResult
                                                          : Approximation::Undefined);
    break;
  case Opcode::OtherThread: {
    Substitution exchange = trace->launch.exchange(Pairing::BetweenBlocks);
    const Value &own = values[operands[0]];
    result = {exchange(own.term), {}, own.object ? exchange(own.object) : Term()};
    result.range = result.term->range;
    break;
  }
  case Opcode::Load:
    result = load(id);
    break;
  case Opcode::Store:
    store(id);
    break;
  case Opcode::Atomic:
    result = atomic(id);
    break;
  case Opcode::PixelLoad:
  case Opcode::PixelStore:
    result = pixel(id);
    break;
  case Opcode::MapSharedRank:
    result = peer(id);
    break;
  case Opcode::Fence:
    noteRelease(id, instruction.as<ir::Ordering>().order);
    emit(id, pool.truth(true), Fence{number(operands[0], false), instruction.as<ir::Ordering>()});
    memory.synchronise();
    break;
  case Opcode::Barrier:
    if (options.ordering.countsBarriers && instruction.has<ir::Unaligned>())
      arriveAt(id, {std::nullopt, pool.constant(UnalignedBarrier)}, trace->launch.threadsInBlock(),
               {.waits = true});
    else
      emit(id, pool.truth(true), Barrier{number(operands[0], false), participantsOf(instruction)});
    memory.synchronise();
    break;
  case Opcode::Collective:
    result = collective(id);
    break;
  case Opcode::AsyncCopy:
    asyncCopy(id);
    break;
  case Opcode::AsyncWaitGroup:
    emit(id, pool.truth(true),
         WaitGroup{number(operands[0], true), instruction.as<ir::Completion>()});
    break;
  case Opcode::ProxyFence:
    emit(id, pool.truth(true), ProxyFence());
    break;
  case Opcode::NamedBarrier:
    namedBarrier(id);
    break;
  case Opcode::MbarrierInit:
  case Opcode::MbarrierArrive:
  case Opcode::MbarrierWait:
    result = mbarrierOperation(id);
    break;
  case Opcode::CheckIndex: {
    Term holds = less(number(operands[0], false), number(operands[1], false));
    emit(id, pool.truth(true),
         SafetyCondition{ir::Check::Bounds, operations.context().simplify(holds)});
    break;
  }
  case Opcode::CheckOperand:
    emit(id, pool.truth(true),
         SafetyCondition{checkOf(instruction.as<ir::Rule>()), values[operands[0]].term});
    break;
  case Opcode::CheckAlignment:
    checkAlignment(id);
    break;
  case Opcode::CheckOverflow:
    checkOverflow(id);
    break;
  case Opcode::Halo: {
    const auto &halo = instruction.as<ir::ExtentOf>();
    trace->halos[halo.object] = number(operands[0], true) * halo.elementBytes;
    break;
  }
  case Opcode::Assert:
    emit(id, pool.truth(true), SafetyCondition{ir::Check::Assertion, values[operands[0]].term});
    break;
  case Opcode::Extent: {
    const auto &extent = instruction.as<ir::ExtentOf>();
    Term bytes = number(operands[0], true) * extent.elementBytes;
    Term &size = trace->sizes[extent.object];
    size = size ? ite(less(size, bytes), bytes, size) : bytes;
    emit(id, pool.truth(true), Extent{extent.object});
    break;
  }
  case Opcode::Require:
  case Opcode::Assume: {
    Term holds = values[operands[0]].term;
    if (instruction.opcode == Opcode::Require && !kernel.blocks[facts.flow.blockOf(id)].loop)
      trace->precondition = trace->precondition & implies(guard, holds);
    else
      addFact(holds, Fact::Source::Assumption);
    operations.setKnowledge(operations.knowledge() & holds);
    break;
  }
  case Opcode::Trap:
    addFact(pool.truth(false), Fact::Source::Assumption);
    break;
  case Opcode::WorkGroupCopy:
    result = workGroupCopy(id);
    break;
  case Opcode::WaitGroupEvents:
    waitEvents(id);
    break;
  case Opcode::Unsupported:
    emit(id, pool.truth(true), Unmodelled{constructOf(instruction)});
    if (instruction.width != 0)
      result = havoc(id, Approximation::UncomputedResult);
    break;
  case Opcode::LifetimeStart:
    break;
  case Opcode::Phi:
  case Opcode::KeepAlive:
  case Opcode::ValueRange:
    llvm_unreachable("phis are merged along edges, and a specialized kernel has no other markers");
#define IR_COMPUTATION(Name, ...) case Opcode::Name:
#include "ir/Opcodes.def"
    result = compute(id);
  }
  recordFlow(id);
  if (options.lockStep && isEffect(instruction.opcode))
    memory.synchronise();
}

} // namespace gpuproof::prover
