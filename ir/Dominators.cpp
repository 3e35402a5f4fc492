#include "ir/Dominators.h"

namespace gpuproof::ir {

Dominators::Dominators(const Kernel &kernel) : nodes(kernel.blocks.size()) {
  const auto others = kernel.blocks.ids() | std::views::drop(1);
  // A back edge ends at a block that dominates its source, so one pass over the rest is enough.
  for (const BlockId block : others) {
    std::optional<BlockId> parent;
    for (const BlockId predecessor : kernel.blocks[block].predecessors)
      if (predecessor < block)
        parent = parent ? meet(*parent, predecessor) : predecessor;
    nodes[block].parent = parent.value_or(BlockId{});
  }
  for (const BlockId block : others | std::views::reverse)
    nodes[parentOf(block)].size += nodes[block].size;

  Table<BlockId, uint32_t> numbered(nodes.size(), 1);
  for (const BlockId block : others) {
    const BlockId parent = parentOf(block);
    nodes[block].preorder = nodes[parent].preorder + numbered[parent];
    numbered[parent] += nodes[block].size;
  }
}

BlockId Dominators::meet(BlockId a, BlockId b) const {
  while (a != b) {
    BlockId &later = a < b ? b : a;
    later = parentOf(later);
  }
  return a;
}

} // namespace gpuproof::ir
