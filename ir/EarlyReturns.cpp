#include "ir/EarlyReturns.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {
namespace {

bool isPtxBarrier(const Kernel &kernel, ValueId id, BlockId home) {
  const Instruction &call = kernel[id];
  if (call.opcode == Opcode::NamedBarrier)
    return true;
  if (groupOf(call) != GroupKind::Block)
    return false;
  if (!call.has<Collective>() || call.as<Collective>().kind != CollectiveKind::Reduce)
    return call.opcode == Opcode::Barrier;
  // `bar.red` is a reduction and then a barrier.
  const std::vector<ValueId> &list = kernel.blocks[home].instructions;
  const auto next = std::next(llvm::find(list, id));
  return next != list.end() && kernel[*next].opcode == Opcode::Barrier &&
         kernel[*next].location == call.location;
}

llvm::BitVector blocksThatLeadTo(const Kernel &kernel, BlockId target) {
  llvm::BitVector found(kernel.blocks.size());
  for (llvm::SmallVector<BlockId> pending{target}; !pending.empty();)
    if (const BlockId block = pending.pop_back_val(); !found.test(indexOf(block))) {
      found.set(indexOf(block));
      llvm::append_range(pending, kernel.blocks[block].predecessors);
    }
  return found;
}

} // namespace

llvm::BitVector returnsBefore(const Kernel &kernel, ValueId call, BlockId home) {
  llvm::BitVector arms(kernel.blocks.size());
  if (!kernel.target.hasIndependentThreadScheduling || !isPtxBarrier(kernel, call, home))
    return arms;
  BlockId last = home;
  for (auto loop = kernel.blocks[home].loop; loop; loop = kernel.loops[*loop].parent)
    last = kernel.loops[*loop].last;
  const llvm::BitVector leading = blocksThatLeadTo(kernel, home);
  for (const unsigned block : leading.set_bits())
    for (const BlockId next : kernel.blocks[BlockId{block}].successors)
      if (next <= last && !leading.test(indexOf(next)))
        arms.set(indexOf(next));
  return arms;
}

} // namespace gpuproof::ir
