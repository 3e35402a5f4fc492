// The events of named barriers and mbarriers.
#include "prover/encode/Encoder.h"
#include "prover/trace/Participants.h"

namespace gpuproof::prover {

llvm::SmallVector<Encoder::Target, 2> Encoder::useMbarrier(ir::ValueId id, ir::ValueId pointer) {
  llvm::SmallVector<Target, 2> targets = targetsOf(id, pointer);
  const MbarrierAccess use{.isInit = kernel[id].opcode == ir::Opcode::MbarrierInit};
  for (const Target &target : targets) {
    if (target.owner || kernel.objects[target.object].space != ir::Space::Shared)
      emit(id, target.chosen, Unmodelled{"an mbarrier outside the block's shared memory"});
    emit(id, target.chosen,
         Access{target.object, target.offset, MbarrierBytes, /*writes=*/true, use});
    if (kernel[id].opcode != ir::Opcode::MbarrierWait)
      memory.clobber(target.object, iterations);
  }
  return targets;
}

void Encoder::namedBarrier(ir::ValueId id) {
  const CountingBarrier barrier{std::nullopt, number(kernel[id].operands[0], false)};
  const Term threads = number(kernel[id].operands[1], false);
  // Rounds are counted in warps. The proof has each come as one, even where it need not.
  emit(id, pool.truth(true),
       Collective{alignedRun(trace->launch, ir::GroupKind::SubGroup, pool.constant(ir::WarpLanes)),
                  {barrier.offset, threads}});
  arriveAt(id, barrier, threads, kernel[id].as<ir::NamedBarrierKind>());
}

void Encoder::arriveAt(ir::ValueId id, const CountingBarrier &barrier, Term threads,
                       ir::NamedBarrierKind kind) {
  emit(id, pool.truth(true),
       Arrival{.barrier = barrier,
               .arrivals = pool.constant(1),
               .bytes = pool.constant(0),
               .threads = threads});
  if (kind.waits)
    emit(id, pool.truth(true), WaitPhase{barrier, Term()});
  memory.synchronise();
}

Value Encoder::mbarrierOperation(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  const Term parity = memory.arbitrary("parity", 1, false, iterations).term;
  for (const Target &mbarrier : useMbarrier(id, operands[0])) {
    const CountingBarrier barrier{mbarrier.object, mbarrier.offset};
    if (instruction.opcode == ir::Opcode::MbarrierInit)
      emit(id, mbarrier.chosen, MbarrierInit{barrier, number(operands[1], false)});
    else if (instruction.opcode == ir::Opcode::MbarrierWait)
      emit(id, mbarrier.chosen, WaitPhase{barrier, values[operands[1]].term});
    else
      emit(id, mbarrier.chosen,
           Arrival{.barrier = barrier,
                   .arrivals = number(operands[1], false),
                   .bytes = number(operands[2], false),
                   .parity = parity,
                   .mayComplete = !instruction.has<ir::NoComplete>()});
  }
  memory.synchronise();
  return instruction.width != 0 ? Value{parity} : Value();
}

} // namespace gpuproof::prover
