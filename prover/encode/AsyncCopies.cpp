// The events of asynchronous copies: an issue with its completion token, a read and a write.
#include "ir/Operands.h"
#include "prover/encode/Encoder.h"
#include "prover/trace/Participants.h"

namespace gpuproof::prover {

Value Encoder::workGroupCopy(ir::ValueId id) {
  const ir::op::WorkGroupCopy call(kernel[id]);
  const std::array pointers{call.destination(), call.source()};
  const Integer elementBytes = kernel[id].as<ir::Bits>().value;
  const Term count = number(call.count(), false);
  const std::array strides{number(call.destinationStride(), false),
                           number(call.sourceStride(), false)};

  const Integer first = EventNumbers.low * (1 + static_cast<Integer>(trace->newEvents.size()));
  const Symbol *&fresh = trace->newEvents[id];
  if (fresh == nullptr)
    fresh = pool.symbol("event", {first, first + EventNumbers.low - 1});
  const Term given = number(call.event(), false);
  const Term event = ite(equal(given, 0), pool.apply(fresh, allIterations), given);

  Terms arguments{count, strides[0], strides[1], given};
  for (ir::ValueId operand : pointers) {
    const Value pointer = operations.asPointer(values[operand]);
    arguments.append({pointer.object, pointer.term});
  }
  const Term always = pool.truth(true);
  const AsyncCopy copy{.token = EventToken{event, given}, .isShared = always};
  emit(id, always, Collective{allOf(trace->launch, ir::GroupKind::Block), arguments});
  emit(id, always, IssueCopy{copy, always, equal(strides[0], 0) | equal(strides[1], 0)});

  const Term element = trace->launch.self.element;
  for (size_t side : {1, 0})
    for (const Target &target : targetsOf(id, pointers[side])) {
      emit(id, target.chosen & less(element, count),
           Access{target.object, target.offset + element * strides[side] * elementBytes,
                  elementBytes, side == 0, copy});
      if (side == 0)
        memory.clobber(target.object, iterations);
    }
  return Value::of(event);
}

void Encoder::waitEvents(ir::ValueId id) {
  const Terms events(llvm::map_range(kernel[id].operands,
                                     [&](ir::ValueId event) { return number(event, false); }));
  emit(id, pool.truth(true), Collective{allOf(trace->launch, ir::GroupKind::Block), events});
  emit(id, pool.truth(true), WaitEvents{events});
}

void Encoder::asyncCopy(ir::ValueId id) {
  const Launch &launch = trace->launch;
  const ir::op::AsyncCopy call(kernel[id]);
  const auto &kind = kernel[id].as<ir::AsyncCopyKind>();
  AsyncCopy copy{.isShared = pool.truth(false), .usesAsyncProxy = kind.isBulk()};
  Term reportedBytes = number(call.bytes(), false);
  if (kind.isCooperative) {
    const Term size = number(call.members(), false);
    const bool isOfBlock = size.constant() == 0;
    const Term rank = launch.rankOf(launch.self);
    copy.isShared = isOfBlock ? pool.truth(true) : atLeast(size, 1) & launch.inSameRun(size);
    reportedBytes = reportedBytes * indicator(equal(isOfBlock ? rank : mod(rank, size), 0));
  }
  if (kind.completion != ir::Completion::Phase) {
    copy.token = GroupToken{number(call.token(), true), kind.completion};
    issueCopy(id, pool.truth(true), copy);
    return;
  }
  for (const Target &target : useMbarrier(id, call.token())) {
    const CountingBarrier mbarrier{target.object, target.offset};
    copy.token = PhaseToken{mbarrier};
    emit(id, target.chosen, CompleteTx{mbarrier, reportedBytes, kind.isCooperative});
    issueCopy(id, target.chosen, copy);
  }
}

void Encoder::issueCopy(ir::ValueId id, Term condition, const AsyncCopy &copy) {
  const ir::op::AsyncCopy call(kernel[id]);
  const auto &kind = kernel[id].as<ir::AsyncCopyKind>();
  // `wait_group.read` is enough for the source of a bulk group, which is its end in shared memory.
  AsyncCopy read = copy;
  if (kind.isBulk() && kind.completion == ir::Completion::BulkGroup)
    std::get<GroupToken>(read.token).completion = ir::Completion::BulkGroupSource;
  const std::array targets{targetsOf(id, call.destination()), targetsOf(id, call.source())};
  const std::array bytes{number(call.bytes(), false), number(call.sourceBytes(), false)};

  Term mustComplete = pool.truth(false);
  for (size_t side : {1, 0})
    for (const Target &target : targets[side]) {
      const ir::Space space = kernel.objects[target.object].space;
      const Term touches = target.chosen & atLeast(bytes[side], 1);
      if (!kind.allows(side == 1, space == ir::Space::Shared) ||
          (space == ir::Space::Private && kind.instruction != ir::CopyInstruction::Library))
        emit(id, touches, SafetyCondition{ir::Check::Async, pool.truth(false)});
      else if (target.owner || space == ir::Space::Private)
        emit(id, target.chosen, Unmodelled{"a copy with private memory or that of another block"});
      if (space == ir::Space::Shared && kind.mustEndWithBlock(side == 1))
        mustComplete = mustComplete | touches;
    }
  emit(id, condition, IssueCopy{read, mustComplete, pool.truth(false)});

  for (size_t side : {1, 0})
    for (const Target &target : targets[side]) {
      // An access of no fixed size stands for any one of its bytes.
      const Term byte = bytes[side].constant() ? pool.constant(0) : trace->launch.self.element;
      emit(id, condition & target.chosen & less(byte, bytes[side]),
           Access{target.object, target.offset + byte, bytes[side].constant().value_or(1),
                  side == 0, side == 0 ? copy : read});
      if (side == 0)
        memory.clobber(target.object, iterations);
    }
}

} // namespace gpuproof::prover
