// The events and values of the instructions that go through a pointer or to an image.
#include "ir/Operands.h"
#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// A pointer into a peer's memory carries that block's rank, plus 1, in its offset at this place.
constexpr Integer PeerStride = twoTo(48);

constexpr Integer MaxAlignment = 4096;

/// Whether `part` enters the value of `term` other than by deciding a condition.
bool addsUp(Term term, Term part) {
  return term == part ||
         (term.has(part->tags) && !term.isFormula() &&
          llvm::any_of(term->operands, [&](Term each) { return addsUp(each, part); }));
}

std::optional<ir::AccessMode> modeOf(const ir::Kernel &kernel, ir::ValueId id) {
  if (kernel.isNonCoherent(id))
    return ir::AccessMode::NonCoherent;
  return kernel[id].has<ir::AccessMode>() ? std::optional(kernel[id].as<ir::AccessMode>())
                                          : std::nullopt;
}

bool isContinuedBy(const Access &whole, const Access &part) {
  return whole.as<PlainAccess>() != nullptr &&
         whole.as<PlainAccess>()->mode == part.as<PlainAccess>()->mode &&
         whole.object == part.object && whole.owner == part.owner && whole.writes == part.writes &&
         whole.offset + whole.bytes == part.offset;
}

} // namespace

/// Joins adjacent scalars of one place in the source, be it a vector or a macro, so that sixteen of
/// them cost one query.
void Encoder::emitAccess(ir::ValueId id, Term condition, Access access) {
  const auto &part = std::get<PlainAccess>(access.kind);
  Event *last = trace->events.empty() ? nullptr : &trace->events.back();
  auto *whole = last != nullptr ? std::get_if<Access>(&last->action) : nullptr;
  const bool continuesLast = whole != nullptr && last->instruction < id &&
                             kernel[last->instruction].location == kernel[id].location &&
                             last->loop == currentLoop && last->guard == (guard & condition) &&
                             isContinuedBy(*whole, access);
  if (!continuesLast) {
    emit(id, condition, std::move(access));
    return;
  }
  accessed.push_back({trace->events.size() - 1, whole->bytes, access.bytes});
  whole->bytes += access.bytes;
  auto &pieces = std::get<PlainAccess>(whole->kind);
  if (pieces.pieceBytes == part.pieceBytes && !pieces.stored.empty())
    pieces.stored.append(part.stored);
  else
    pieces.stored.clear();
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
  const ir::op::MapSharedRank call(kernel[id]);
  const Value pointer = operations.asPointer(values[call.pointer()]);
  if (llvm::any_of(facts.pointsTo.targets(call.pointer()), [&](ir::ObjectId object) {
        return kernel.objects[object].space != ir::Space::Shared;
      }))
    emit(id, pool.truth(true), Unmodelled{"a peer's copy of memory that is not shared"});
  const Term offset = inOwnersMemory(id, {{}, pointer.term, pool.truth(true)}).offset +
                      (number(call.rank(), false) + 1) * PeerStride;
  return {offset, offset->range, pointer.object};
}

llvm::SmallVector<Encoder::Target, 2> Encoder::targetsOf(ir::ValueId id, ir::ValueId operand) {
  Value pointer = operations.asPointer(values[operand]);
  llvm::SmallVector<Target, 2> targets;
  Terms elsewhere;
  for (ir::ObjectId object : facts.pointsTo.targets(operand)) {
    Term chosen = operations.context().simplify(equal(pointer.object, indexOf(object)));
    if (kernel[id].is(ir::AccessMode::ByWarp) && kernel.objects[object].space == ir::Space::Private)
      emit(id, chosen, Unmodelled{"a matrix in a thread's own memory"});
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
  for (const Target &target : targetsOf(id, ir::op::Load(instruction).pointer())) {
    MemoryModel::Place place{target.object, target.offset, bytes};
    bool isPrivate = kernel.objects[target.object].space == ir::Space::Private;
    Value value;
    if (instruction.has<ir::AtLaunch>() && !isPrivate) {
      value = memory.loadAtLaunch(place, id);
    } else {
      value =
          target.owner ? havoc(id, Approximation::RemoteValue) : memory.load(place, id, iterations);
      emitAccess(id, target.chosen,
                 {target.object, target.offset, bytes, /*writes=*/false,
                  PlainAccess{modeOf(kernel, id)}, target.owner});
      if (kernel.isNonCoherent(id) && kernel.objects[target.object].space == ir::Space::Shared)
        emit(id, target.chosen, Unmodelled{"a read-only load, such as '__ldg', of shared memory"});
      if (facts.isRelevant(id) && !isSummarising && !target.owner)
        addFact(implies(target.chosen, memory.forwarding(place, value)), Fact::Source::Auxiliary);
    }
    result = result ? operations.choose(target.chosen, value, result) : value;
  }
  if (!result)
    return havoc(id, Approximation::UncomputedResult);
  if (facts.isRelevant(id) && !result.object)
    if (Interval range = operations.context().rangeOf(result.term); range.isPoint())
      return Value::of(pool.constant(range.low));
  return result;
}

void Encoder::store(ir::ValueId id) {
  ir::ValueId stored = ir::op::Store(kernel[id]).value();
  unsigned bytes = kernel[stored].width / 8;
  for (const Target &target : targetsOf(id, ir::op::Store(kernel[id]).pointer())) {
    PlainAccess plain{modeOf(kernel, id)};
    if (kernel.objects[target.object].space != ir::Space::Private) {
      plain.stored = {values[stored].object ? number(stored, false) : values[stored].term};
      plain.pieceBytes = bytes;
    }
    emitAccess(id, target.chosen,
               {target.object, target.offset, bytes, /*writes=*/true, plain, target.owner});
    // The shares of a warp's other lanes reach this one with no barrier between.
    if (target.owner || kernel[id].is(ir::AccessMode::ByWarp))
      memory.clobber(target.object, iterations);
    else
      memory.store({target.object, target.offset, bytes}, guard & target.chosen, values[stored],
                   iterations, areLoopsUniform);
  }
}

Value Encoder::atomic(ir::ValueId id) {
  using Operation = ir::AtomicOperation;
  const ir::Instruction &instruction = kernel[id];
  const ir::op::Atomic call(instruction);
  const auto &detail = instruction.as<ir::AtomicAccess>();
  bool writes = detail.operation != Operation::Load;
  Value old = havoc(id, Approximation::FetchedValue);

  AtomicAccess atomic{detail.scope, detail.order, old.term};
  if (writes && !values[*call.value()].object) {
    Term operand = values[*call.value()].term;
    if (detail.operation == Operation::Add || detail.operation == Operation::Sub)
      atomic.addend = detail.operation == Operation::Add ? operand : -operand;
    else if (detail.operation == Operation::IncrementWrap && operand.constant() == -1)
      atomic.addend = pool.constant(1);
    else if (detail.operation == Operation::IncrementWrap)
      atomic.limit = number(*call.value(), false);
  }
  noteRelease(id, detail.order);
  for (const Target &target : targetsOf(id, call.pointer())) {
    const MemoryModel::Place place{target.object, target.offset, instruction.width / 8u};
    atomic.initial = memory.initialiser(place, /*isSigned=*/false, /*relevant=*/false).term;
    emit(id, target.chosen,
         Access{target.object, target.offset, place.bytes, writes, atomic, target.owner});
    if (writes)
      memory.clobber(target.object, iterations);
  }
  if (detail.order != ir::MemoryOrder::Relaxed)
    memory.synchronise();
  return old;
}

void Encoder::checkAlignment(ir::ValueId id) {
  if (isSummarising)
    return;
  const ir::op::CheckAlignment check(kernel[id]);
  const Interval bytes = operations.context().rangeOf(number(check.bytes(), false));
  for (const Target &target : targetsOf(id, check.pointer()))
    // The size of a `cp.async` may be chosen at run time.
    for (Integer each = 2; each <= std::min(bytes.high, MaxAlignment); each *= 2)
      if (bytes.contains(each))
        emit(id, target.chosen & equal(number(check.bytes(), false), each),
             AlignedAddress{target.object, target.offset, each});
}

Value Encoder::pixel(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  bool writes = instruction.opcode == ir::Opcode::PixelStore;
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
      if (!emit(
              id, target.chosen,
              Access{target.object, offset, detail.span, writes, PlainAccess{modeOf(kernel, id)}}))
        continue;
      whole = &std::get<Access>(trace->events.back().action);
    }
    if (writes) {
      auto &pieces = std::get<PlainAccess>(whole->kind);
      pieces.stored.push_back(number(operands.back(), false));
      pieces.pieceBytes = std::max<Integer>(pieces.pieceBytes, kernel[operands.back()].width / 8);
    }
  }
  return writes ? Value()
                : memory.arbitrary({Approximation::RemoteValue, instruction.location},
                                   instruction.width, false, iterations);
}

} // namespace gpuproof::prover
