// The value and the events of each instruction.
#include "smt/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::smt {
namespace {

using ir::Opcode;

/// A pointer into a peer's memory carries that block's rank, plus 1, in its offset at this place.
constexpr Integer PeerStride = twoTo(48);

/// Whether `part` enters the value of `term` other than by deciding a condition.
bool addsUp(Term term, Term part) {
  return term == part ||
         (term.has(part->tags) && !term.isFormula() &&
          llvm::any_of(term->operands, [&](Term each) { return addsUp(each, part); }));
}

} // namespace

void Encoder::addFact(Term holds, Fact::Source source) {
  ++clock;
  if (Term fact = implies(guard, holds); !fact.isTrue())
    trace->facts.push_back({fact, source, clock, currentLoop});
}

bool Encoder::emit(ir::ValueId id, Term condition, decltype(Event::action) action) {
  Term happens = guard & condition;
  if (!happens.isFalse())
    trace->events.push_back({id, happens, currentLoop, ++clock, std::move(action)});
  return !happens.isFalse();
}

/// Joins the scalars of one source access again, so that a vector costs one query and not sixteen.
void Encoder::emitAccess(ir::ValueId id, Term condition, Access access) {
  Event *last = trace->events.empty() ? nullptr : &trace->events.back();
  auto *whole = last != nullptr ? std::get_if<Access>(&last->action) : nullptr;
  bool continuesLast = whole != nullptr && last->instruction < id &&
                       kernel[last->instruction].location == kernel[id].location &&
                       facts.flow.blockOf(last->instruction) == facts.flow.blockOf(id) &&
                       last->loop == currentLoop && last->guard == (guard & condition) &&
                       whole->object == access.object && whole->writes == access.writes &&
                       !whole->atomicScope && !whole->isAsynchronous() && !whole->isOfMbarrier &&
                       !access.atomicScope && whole->owner == access.owner &&
                       whole->offset + whole->bytes == access.offset;
  if (!continuesLast) {
    emit(id, condition, std::move(access));
    return;
  }
  whole->bytes += access.bytes;
  if (whole->pieceBytes == access.pieceBytes && !whole->stored.empty())
    whole->stored.append(access.stored);
  else
    whole->stored.clear();
}

Encoder::Target Encoder::inOwnersMemory(ir::ValueId id, Target target) {
  const Term place =
      operations.context().div(target.offset + PeerStride / 2, pool.constant(PeerStride));
  target.offset = target.offset - place * PeerStride;
  if (!Interval{-PeerStride / 2, PeerStride / 2}.contains(
          operations.context().rangeOf(target.offset)))
    emit(id, target.chosen, Unmodelled{"a pointer whose block in the cluster is unknown"});
  if (place.constant() != 0)
    target.owner = ite(equal(place, 0), trace->launch.blockRankOf(trace->launch.self), place - 1);
  return target;
}

Value Encoder::peer(ir::ValueId id) {
  const ir::ValueId operand = kernel[id].operands[0];
  const Value pointer = operations.asPointer(values[operand]);
  if (llvm::any_of(facts.pointsTo.targets(operand), [&](ir::ObjectId object) {
        return kernel.objects[object].space != ir::Space::Shared;
      }))
    emit(id, pool.truth(true), Unmodelled{"a peer's copy of memory that is not shared"});
  const Term offset = inOwnersMemory(id, {{}, pointer.term, pool.truth(true)}).offset +
                      (number(kernel[id].operands[1], false) + 1) * PeerStride;
  return {offset, offset->range, pointer.object};
}

llvm::SmallVector<Encoder::Target, 2> Encoder::targetsOf(ir::ValueId id, ir::ValueId operand) {
  Value pointer = operations.asPointer(values[operand]);
  llvm::SmallVector<Target, 2> targets;
  Terms elsewhere;
  for (ir::ObjectId object : facts.pointsTo.targets(operand)) {
    Term chosen = operations.context().simplify(equal(pointer.object, indexOf(object)));
    // An offset that is made of another object's address may lead into that object.
    if (pointer.term.has(tag::Address) && llvm::any_of(trace->addresses, [&](Term base) {
          return base && base != trace->addresses[object] && addsUp(pointer.term, base);
        }))
      emit(id, chosen, Unmodelled{"an address that is computed from those of two objects"});
    if (const Target target{object, pointer.term, chosen}; !chosen.isFalse())
      targets.push_back(facts.pointsTo.reachedByPeers().test(indexOf(object))
                            ? inOwnersMemory(id, target)
                            : target);
    elsewhere.push_back(negate(chosen));
  }
  if (!facts.pointsTo.isPlainAddress(operand))
    emit(id, pool.all(elsewhere),
         Unmodelled{"an access through a pointer whose target is unknown"});
  return targets;
}

Value Encoder::load(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  unsigned bytes = instruction.width / 8;
  Value result;
  for (const Target &target : targetsOf(id, instruction.operands[0])) {
    Memory::Place place{target.object, target.offset, bytes};
    bool isPrivate = kernel.objects[target.object].space == ir::Space::Private;
    Value value;
    if (instruction.has<ir::AtLaunch>() && !isPrivate) {
      value = memory.loadAtLaunch(place, id);
    } else {
      value = target.owner ? ownValue(id) : memory.load(place, id, iterations);
      emitAccess(id, target.chosen,
                 {.object = target.object,
                  .offset = target.offset,
                  .bytes = bytes,
                  .writes = false,
                  .owner = target.owner});
      if (facts.isRelevant(id) && !isSummarising && !target.owner)
        addFact(implies(target.chosen, memory.forwarding(place, value)), Fact::Source::Forwarding);
    }
    result = result ? operations.choose(target.chosen, value, result) : value;
  }
  if (!result)
    return memory.arbitrary("loaded", instruction.width, false, iterations);
  if (facts.isRelevant(id) && !result.object)
    if (Interval range = operations.context().rangeOf(result.term); range.isPoint())
      return Value::of(pool.constant(range.low));
  return result;
}

void Encoder::store(ir::ValueId id) {
  ir::ValueId stored = kernel[id].operands[1];
  unsigned bytes = kernel[stored].width / 8;
  for (const Target &target : targetsOf(id, kernel[id].operands[0])) {
    Access access{target.object, target.offset, bytes, true};
    access.owner = target.owner;
    if (kernel.objects[target.object].space != ir::Space::Private) {
      access.stored = {values[stored].object ? number(stored, false) : values[stored].term};
      access.pieceBytes = bytes;
    }
    emitAccess(id, target.chosen, std::move(access));
    if (target.owner)
      memory.clobber(target.object, iterations);
    else
      memory.store({target.object, target.offset, bytes}, guard & target.chosen, values[stored],
                   iterations, areLoopsUniform);
  }
}

Value Encoder::atomic(ir::ValueId id) {
  using Operation = ir::AtomicOperation;
  const ir::Instruction &instruction = kernel[id];
  const auto &detail = instruction.as<ir::AtomicAccess>();
  bool writes = detail.operation != Operation::Load;
  Value old = memory.arbitrary("atomic", instruction.width, facts.isSigned[id] != 0, iterations);

  Term amount;
  Term limit;
  if (writes && !values[instruction.operands[1]].object) {
    Term operand = values[instruction.operands[1]].term;
    if (detail.operation == Operation::Add || detail.operation == Operation::Sub)
      amount = detail.operation == Operation::Add ? operand : -operand;
    else if (detail.operation == Operation::IncrementWrap && operand.constant() == -1)
      amount = pool.constant(1);
    else if (detail.operation == Operation::IncrementWrap)
      limit = number(instruction.operands[1], false);
  }
  for (const Target &target : targetsOf(id, instruction.operands[0])) {
    emit(id, target.chosen,
         Access{.object = target.object,
                .offset = target.offset,
                .bytes = instruction.width / 8,
                .writes = writes,
                .atomicScope = detail.scope,
                .ticket = amount || limit ? old.term : Term(),
                .amount = amount,
                .limit = limit,
                .order = detail.order,
                .owner = target.owner});
    if (writes)
      memory.clobber(target.object, iterations);
  }
  if (detail.order != ir::Order::Relaxed)
    memory.synchronise();
  return old;
}

Value Encoder::copy(ir::ValueId id) {
  llvm::ArrayRef<ir::ValueId> operands = kernel[id].operands;
  Integer elementBytes = kernel[id].as<ir::Bits>().value;
  Term count = number(operands[2], false);
  std::array strides{number(operands[3], false), number(operands[4], false)};

  Integer first = EventNumbers.low * (1 + static_cast<Integer>(trace->newEvents.size()));
  const Symbol *&fresh = trace->newEvents[id];
  if (fresh == nullptr)
    fresh = pool.symbol("event", {first, first + EventNumbers.low - 1});
  Term given = number(operands[5], false);
  Term event = ite(equal(given, 0), pool.apply(fresh, allIterations), given);

  Terms arguments{count, strides[0], strides[1], given};
  for (ir::ValueId operand : operands.take_front(2)) {
    Value pointer = operations.asPointer(values[operand]);
    arguments.append({pointer.object, pointer.term});
  }
  emit(id, pool.truth(true),
       Copy{arguments, equal(strides[0], 0) | equal(strides[1], 0), given, event});

  Term element = trace->launch.self.element;
  for (size_t side : {1, 0})
    for (const Target &target : targetsOf(id, operands[side])) {
      emit(id, target.chosen & less(element, count),
           Access{.object = target.object,
                  .offset = target.offset + element * strides[side] * elementBytes,
                  .bytes = elementBytes,
                  .writes = side == 0,
                  .copyEvent = event});
      if (side == 0)
        memory.clobber(target.object, iterations);
    }
  return Value::of(event);
}

void Encoder::applyExploredRange(ir::ValueId id) {
  auto found = options.ranges->find(id);
  if (found == options.ranges->end() || values[id].term.isFormula())
    return;
  Interval range{found->second.low, found->second.high};
  // A pointer's range is that of its offset.
  addFact(within(values[id].object ? values[id].term : number(id, true), range),
          Fact::Source::Semantics);
}

Value Encoder::pixel(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  bool writes = instruction.opcode == Opcode::PixelStore;
  Term offset = number(operands[1], true) + number(operands[2], true) * twoTo(34) +
                number(operands[3], true) * twoTo(68);
  const auto &detail = instruction.as<ir::PixelAccess>();
  for (const Target &target : targetsOf(id, operands[0])) {
    // The components of a pixel make one access.
    Event *last = trace->events.empty() ? nullptr : &trace->events.back();
    auto *whole = last != nullptr ? std::get_if<Access>(&last->action) : nullptr;
    if (detail.component == 0 || whole == nullptr || whole->object != target.object ||
        whole->offset != offset || whole->writes != writes ||
        last->guard != (guard & target.chosen) ||
        kernel[last->instruction].location != instruction.location) {
      if (!emit(id, target.chosen, Access{target.object, offset, detail.span, writes}))
        continue;
      whole = &std::get<Access>(trace->events.back().action);
    }
    if (writes) {
      whole->stored.push_back(number(operands.back(), false));
      whole->pieceBytes = std::max<Integer>(whole->pieceBytes, kernel[operands.back()].width / 8);
    }
  }
  return writes ? Value() : memory.arbitrary("pixel", instruction.width, false, iterations);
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
        Interval::ofBits(instruction.width, instruction.as<ir::NoWrap>() == ir::NoWrap::Signed);
    if (type.contains(exact.range))
      return exact;
    Interval fitting = intersect(exact.range, type);
    // An unrolled counter is a constant, and that its bound is huge is in the guard.
    bool isFarCounter =
        exact.term.is(Kind::Constant) && kernel[instruction.operands[0]].opcode == Opcode::Phi &&
        llvm::any_of(conjunctsOf(guard), [&](Term test) {
          return test.is(Kind::AtLeast) && test[0].isVariable() && test->value > type.high / 4;
        });
    if (isFarCounter || (!fitting.isEmpty() && !overflowsInSmallestLaunch(exact.term, type))) {
      if (!isSummarising) {
        addFact(within(exact.term, type), Fact::Source::NoWrap);
        trace->assumedNotToWrap.push_back(id);
      }
      return {exact.term, isFarCounter ? type : fitting};
    }
    if (!isSummarising)
      trace->takenToWrap.push_back(id);
  }
  return operations.compute(instruction, operands, facts.isRelevant(id));
}

/// Only 0 has no bit set, and the bits below a lane are no more than its number.
void Encoder::boundBitCount(ir::ValueId id) {
  using enum ir::MathFunction;
  const ir::Instruction &instruction = kernel[id];
  const auto function = instruction.as<ir::MathFunction>();
  if (function != PopCount && function != LeadingZeros && function != TrailingZeros)
    return;
  const Term bits = number(instruction.operands[0], false);
  const Term count = number(id, false);
  const Term isNone = equal(count, function == PopCount ? 0 : instruction.width);
  Term holds = ite(equal(bits, 0), isNone, negate(isNone));
  if (function == PopCount && bits.is(Kind::Mod) && bits[1].is(Kind::Pow2))
    holds = holds & implies(atLeast(bits[1][0], 0), lessOrEqual(count, bits[1][0]));
  addFact(holds, Fact::Source::Forwarding);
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
  case Opcode::Arbitrary:
  case Opcode::Exchanged:
    // Using an event that was never set is a fault whatever its bits, so any non-event will do.
    result = facts.isRelevant.isEvent(id) ? Value::of(pool.constant(1))
                                          : memory.arbitrary("arbitrary", instruction.width,
                                                             facts.isSigned[id] != 0, iterations);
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
  case Opcode::Peer:
    result = peer(id);
    break;
  case Opcode::Fence:
    emit(id, pool.truth(true), Fence{number(operands[0], false), instruction.as<ir::Ordering>()});
    memory.synchronise();
    break;
  case Opcode::Barrier:
    emit(id, pool.truth(true), Barrier{number(operands[0], false), partyOf(instruction)});
    memory.synchronise();
    break;
  case Opcode::Collective:
    result = collective(id);
    break;
  case Opcode::Transfer:
    transfer(id);
    break;
  case Opcode::AwaitGroups:
    emit(id, pool.truth(true),
         AwaitGroups{number(operands[0], true), instruction.as<ir::Completion>()});
    break;
  case Opcode::ProxyFence:
    emit(id, pool.truth(true), ProxyFence());
    break;
  case Opcode::NamedBarrier:
    namedBarrier(id);
    break;
  case Opcode::StartPhases:
  case Opcode::Arrive:
  case Opcode::AwaitPhase:
    result = usePhases(id);
    break;
  case Opcode::CheckIndex: {
    Term holds = less(number(operands[0], false), number(operands[1], false));
    emit(id, pool.truth(true), Obligation{ir::Check::Bounds, operations.context().simplify(holds)});
    break;
  }
  case Opcode::Assert:
    emit(id, pool.truth(true), Obligation{ir::Check::Assertion, values[operands[0]].term});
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
  case Opcode::Copy:
    result = copy(id);
    break;
  case Opcode::Wait:
    emit(id, pool.truth(true), Wait{Terms(llvm::map_range(operands, [&](ir::ValueId event) {
           return number(event, false);
         }))});
    break;
  case Opcode::Unsupported:
    emit(id, pool.truth(true), Unmodelled{instruction.as<ir::Text>().value});
    if (instruction.width != 0)
      result = memory.arbitrary("unmodelled", instruction.width, false, iterations);
    break;
  default: {
    llvm::SmallVector<Value, 3> inputs;
    for (ir::ValueId operand : operands)
      inputs.push_back(values[operand]);
    result = arithmetic(id, inputs);
    if (instruction.has<ir::MathFunction>() && facts.isRelevant(id))
      boundBitCount(id);
    if (const Value common = butterflyStep(id)) {
      if (facts.isRelevant(id) && instruction.opcode != Opcode::Math)
        addFact(equal(operations.read(common, instruction.width, true).term, number(id, true)),
                Fact::Source::Forwarding);
      result = common;
    }
  }
  }
  if (options.lockStep && isEffect(instruction.opcode))
    memory.synchronise();
}

} // namespace gpuproof::smt
