// The events of copies that a thread makes on its own, and of barriers that count arrivals.
#include "prover/encode/Encoder.h"
#include "prover/trace/Participants.h"

namespace gpuproof::prover {

/// Also emits the access, so that a use which does not follow the start is a race.
llvm::SmallVector<Encoder::Target, 2> Encoder::useMbarrier(ir::ValueId id, ir::ValueId pointer) {
  llvm::SmallVector<Target, 2> targets = targetsOf(id, pointer);
  const bool starts = kernel[id].opcode == ir::Opcode::MbarrierInit;
  for (const Target &target : targets) {
    if (target.owner || kernel.objects[target.object].space != ir::Space::Shared)
      emit(id, target.chosen, Unmodelled{"an mbarrier outside the block's shared memory"});
    emit(id, target.chosen,
         Access{.object = target.object,
                .offset = target.offset,
                .bytes = MbarrierBytes,
                .writes = true,
                .atomicScope = starts ? std::nullopt : std::optional(ir::Scope::Block),
                .isOfMbarrier = true});
  }
  return targets;
}

void Encoder::transfer(ir::ValueId id) {
  const Launch &launch = trace->launch;
  llvm::ArrayRef<ir::ValueId> operands = kernel[id].operands;
  Transfer transfer{kernel[id].as<ir::AsyncCopyKind>()};
  Term reportedBytes = number(operands[2], false);
  if (transfer.kind.isCooperative) {
    const Term size = number(operands[5], false);
    const bool isOfBlock = size.constant() == 0;
    const Term rank = launch.rankOf(launch.self);
    transfer.isPartner = isOfBlock ? pool.truth(true) : atLeast(size, 1) & launch.inSameRun(size);
    reportedBytes = reportedBytes * indicator(equal(isOfBlock ? rank : mod(rank, size), 0));
  }
  if (transfer.kind.completion != ir::Completion::Phase) {
    transfer.group = number(operands[4], true);
    emitTransfer(id, pool.truth(true), transfer);
    return;
  }
  for (const Target &mbarrier : useMbarrier(id, operands[4])) {
    transfer.gate = {mbarrier.object, mbarrier.offset};
    emit(id, mbarrier.chosen,
         CompleteTx{transfer.gate, reportedBytes, transfer.kind.isCooperative});
    emitTransfer(id, mbarrier.chosen, transfer);
  }
}

void Encoder::emitTransfer(ir::ValueId id, Term condition, const Transfer &transfer) {
  llvm::ArrayRef<ir::ValueId> operands = kernel[id].operands;
  for (size_t side : {1, 0}) {
    const Term bytes = number(operands[2 + side], false);
    // An access of no fixed size stands for any one of its bytes.
    const Term byte = bytes.is(Kind::Constant) ? pool.constant(0) : trace->launch.self.element;
    for (const Target &target : targetsOf(id, operands[side])) {
      const ir::Space space = kernel.objects[target.object].space;
      if (!transfer.kind.allows(side == 1, space == ir::Space::Shared) ||
          (space == ir::Space::Private &&
           transfer.kind.instruction != ir::CopyInstruction::Library))
        emit(id, target.chosen & atLeast(bytes, 1),
             SafetyCondition{ir::Check::Async, pool.truth(false)});
      else if (target.owner || space == ir::Space::Private)
        emit(id, target.chosen, Unmodelled{"a copy with private memory or that of another block"});
      emit(id, condition & target.chosen & less(byte, bytes),
           Access{.object = target.object,
                  .offset = target.offset + byte,
                  .bytes = bytes.constant().value_or(1),
                  .writes = side == 0,
                  .transfer = transfer});
      if (side == 0)
        memory.clobber(target.object, iterations);
    }
  }
}

void Encoder::namedBarrier(ir::ValueId id) {
  const CountingBarrier gate{std::nullopt, number(kernel[id].operands[0], false)};
  const Term threads = number(kernel[id].operands[1], false);
  // Rounds are counted in warps. The proof has each come as one, even where it need not.
  emit(id, pool.truth(true),
       Collective{alignedRun(trace->launch, ir::GroupKind::SubGroup, pool.constant(ir::WarpLanes)),
                  {gate.offset, threads}});
  arriveAt(id, gate, threads, kernel[id].as<ir::NamedBarrierKind>().waits);
}

void Encoder::arriveAt(ir::ValueId id, const CountingBarrier &gate, Term threads, bool waits) {
  emit(id, pool.truth(true),
       Arrival{.gate = gate,
               .arrivals = pool.constant(1),
               .bytes = pool.constant(0),
               .threads = threads});
  if (waits)
    emit(id, pool.truth(true), WaitPhase{gate, Term()});
}

Value Encoder::usePhases(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  const Term parity = memory.arbitrary("parity", 1, false, iterations).term;
  for (const Target &mbarrier : useMbarrier(id, operands[0])) {
    const CountingBarrier gate{mbarrier.object, mbarrier.offset};
    if (instruction.opcode == ir::Opcode::MbarrierInit)
      emit(id, mbarrier.chosen, MbarrierInit{gate, number(operands[1], false)});
    else if (instruction.opcode == ir::Opcode::MbarrierWait)
      emit(id, mbarrier.chosen, WaitPhase{gate, values[operands[1]].term});
    else
      emit(id, mbarrier.chosen,
           Arrival{.gate = gate,
                   .arrivals = number(operands[1], false),
                   .bytes = number(operands[2], false),
                   .parity = parity,
                   .mayComplete = !instruction.has<ir::NoComplete>()});
  }
  return instruction.width != 0 ? Value{parity} : Value();
}

} // namespace gpuproof::prover
