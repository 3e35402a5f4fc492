// The events of named barriers and mbarriers.
#include "ir/Operands.h"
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
  const ir::op::NamedBarrier call(kernel[id]);
  const CountingBarrier barrier{std::nullopt, number(call.number(), false)};
  const Term threads = number(call.threads(), false);
  // The barrier counts whole warps, so the lanes of a warp must call it together or have returned.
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
  const Term parity =
      memory.arbitrary({Approximation::FetchedValue, instruction.location}, 1, false, iterations)
          .term;
  for (const Target &mbarrier : useMbarrier(id, instruction.operands.front())) {
    const CountingBarrier barrier{mbarrier.object, mbarrier.offset};
    if (instruction.opcode == ir::Opcode::MbarrierInit)
      emit(id, mbarrier.chosen,
           MbarrierInit{barrier, number(ir::op::MbarrierInit(instruction).arrivals(), false)});
    else if (instruction.opcode == ir::Opcode::MbarrierWait)
      emit(id, mbarrier.chosen,
           WaitPhase{barrier, values[ir::op::MbarrierWait(instruction).parity()].term});
    else
      emit(id, mbarrier.chosen,
           Arrival{.barrier = barrier,
                   .arrivals = number(ir::op::MbarrierArrive(instruction).arrivals(), false),
                   .bytes = number(ir::op::MbarrierArrive(instruction).bytes(), false),
                   .parity = parity,
                   .mayComplete = !instruction.has<ir::NoComplete>()});
  }
  memory.synchronise();
  return instruction.width != 0 ? Value{parity} : Value();
}

} // namespace gpuproof::prover
