// Finds the loops of a reducible kernel and puts its blocks in layout order.
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace gpuproof::ir {
namespace {

/// Here a loop goes by its header, and the entry block stands for the kernel around all loops.
class Layout {
public:
  explicit Layout(Builder &builder) : builder(builder), kernel(builder.kernel) {}

  void run() {
    for (const BlockId block : reversePostOrder(kernel))
      splitAtEndsOfLoops(block);
    nodes = Table<BlockId, Node>(kernel.blocks.size());
    const std::vector<BlockId> order = reversePostOrder(kernel);
    for (const auto [position, block] : llvm::enumerate(order))
      nodes[block].position = position;
    for (const BlockId block : llvm::reverse(order))
      collectLoop(block);
    for (const BlockId block : llvm::drop_begin(order))
      adoptIfWrittenInLoop(block);
    place(Builder::Entry, std::nullopt);
    placeReady(Builder::Entry, std::nullopt);

    for (Block &block : blocks)
      for (BlockId &neighbour : llvm::concat<BlockId>(block.predecessors, block.successors))
        neighbour = nodes[neighbour].renamed;
    kernel.blocks = std::move(blocks);
  }

private:
  using Ranked = std::pair<unsigned, BlockId>;

  struct Node {
    /// In reverse post-order.
    size_t position = 0;
    bool isHeader = false;
    /// The innermost loop around the block, not counting one that it heads.
    BlockId parent = Builder::Entry;
    /// Forward edges from blocks that are still to be placed.
    unsigned waitingFor = 0;
    /// Of a loop: the blocks directly inside it that may be placed next, earliest in source first.
    std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> ready;
    BlockId renamed = {};
  };

  bool isBackEdge(BlockId from, BlockId to) const {
    return nodes[to].position <= nodes[from].position;
  }

  /// Inner loops have been collected already, and are passed over by way of their headers.
  void collectLoop(BlockId header) {
    llvm::SmallVector<BlockId> pending;
    for (const BlockId from : kernel.blocks[header].predecessors) {
      if (isBackEdge(from, header))
        pending.push_back(from);
      else
        ++nodes[header].waitingFor;
    }
    nodes[header].isHeader = !pending.empty();
    while (!pending.empty()) {
      BlockId block = pending.pop_back_val();
      while (nodes[block].parent != Builder::Entry)
        block = nodes[block].parent;
      if (block == header || block == Builder::Entry)
        continue;
      nodes[block].parent = header;
      llvm::append_range(pending, kernel.blocks[block].predecessors);
    }
  }

  bool liesIn(BlockId block, BlockId loop) const {
    while (block != loop && block != Builder::Entry)
      block = nodes[block].parent;
    return block == loop;
  }

  /// For a location in the loop's own function. A loop of the built-in headers is all at the place
  /// of its call, and holds nothing.
  bool isWithinExtent(LocationId location, const LoopStatement &loop) const {
    const auto isBetweenEnds = [&](const auto &orderOf) {
      return orderOf(loop.start) <= orderOf(location) && orderOf(location) <= orderOf(loop.end);
    };
    if (loop.start == loop.end)
      return false;
    if (builder.ranks.contains(loop.start))
      return isBetweenEnds([&](LocationId id) { return builder.ranks.lookup(id); });
    return isBetweenEnds(
        [&](LocationId id) -> const Position & { return kernel.locations[id].position; });
  }

  bool isWrittenIn(LocationId location, const LoopStatement &loop) const {
    for (std::optional<LocationId> id = location; id; id = kernel.locations[*id].caller)
      if (kernel.locations[*id].caller == kernel.locations[loop.start].caller)
        return isWithinExtent(*id, loop);
    return false;
  }

  /// The last arm of a loop may have been merged with what follows the loop. This parts them again.
  void splitAtEndsOfLoops(BlockId id) {
    const auto leavesLoop = [&](LocationId from, LocationId to) {
      return llvm::any_of(llvm::make_second_range(builder.loopStatements),
                          [&](const LoopStatement &loop) {
                            return isWrittenIn(from, loop) && !isWrittenIn(to, loop);
                          });
    };
    LocationId next = kernel.blocks[id].location;
    for (size_t index = kernel.blocks[id].instructions.size(); index-- > 0;) {
      const Instruction &instruction = kernel[kernel.blocks[id].instructions[index]];
      if (!isEffect(instruction.opcode))
        continue;
      if (leavesLoop(instruction.location, next))
        splitAfter(id, index);
      next = instruction.location;
    }
  }

  void splitAfter(BlockId id, size_t index) {
    const BlockId restId = kernel.blocks.add(kernel.blocks[id]);
    Block &first = kernel.blocks[id];
    Block &rest = kernel.blocks[restId];
    rest.instructions.erase(rest.instructions.begin(),
                            rest.instructions.begin() + static_cast<ptrdiff_t>(index + 1));
    rest.predecessors = {id};
    first.instructions.resize(index + 1);
    first.successors = {restId};
    first.condition.reset();
    first.location = kernel[first.instructions.back()].location;
    for (const BlockId successor : rest.successors)
      llvm::replace(kernel.blocks[successor].predecessors, id, restId);
    builder.sourceOrder.try_emplace(restId, builder.sourceOrder.lookup(id));
  }

  /// An arm that ends in `break` or `return` is on no cycle, yet it runs in some iteration: threads
  /// that come to a barrier there in different iterations do not meet.
  void adoptIfWrittenInLoop(BlockId id) {
    const Block &block = kernel.blocks[id];
    const auto effect = llvm::find_if(
        block.instructions, [&](ValueId value) { return isEffect(kernel[value].opcode); });
    const LocationId location =
        effect != block.instructions.end() ? kernel[*effect].location : block.location;
    const auto isForward = [&](BlockId from) { return !isBackEdge(from, id); };
    for (BlockId loop = *llvm::find_if(block.predecessors, isForward);
         loop != nodes[id].parent && loop != Builder::Entry; loop = nodes[loop].parent)
      if (const auto statement = builder.loopStatements.find(loop);
          nodes[loop].isHeader && statement != builder.loopStatements.end() &&
          isWrittenIn(location, statement->second) &&
          llvm::all_of(llvm::make_filter_range(block.predecessors, isForward),
                       [&](BlockId from) { return liesIn(from, loop); })) {
        nodes[id].parent = loop;
        return;
      }
  }

  void place(BlockId id, std::optional<LoopId> loop) {
    for (const BlockId successor : kernel.blocks[id].successors)
      if (Node &next = nodes[successor]; !isBackEdge(id, successor) && --next.waitingFor == 0)
        nodes[next.parent].ready.emplace(builder.sourceOrder.lookup(successor), successor);
    kernel.blocks[id].loop = loop;
    nodes[id].renamed = blocks.add(std::move(kernel.blocks[id]));
  }

  void placeReady(BlockId header, std::optional<LoopId> loop) {
    for (auto &ready = nodes[header].ready; !ready.empty();) {
      const BlockId id = ready.top().second;
      ready.pop();
      if (!nodes[id].isHeader) {
        place(id, loop);
        continue;
      }
      const auto statement = builder.loopStatements.find(id);
      const LoopId inner = kernel.loops.add({.parent = loop,
                                             .location = statement != builder.loopStatements.end()
                                                             ? statement->second.start
                                                             : kernel.blocks[id].location});
      place(id, inner);
      placeReady(id, inner);
      kernel.loops[inner].header = nodes[id].renamed;
      kernel.loops[inner].last = static_cast<BlockId>(blocks.size() - 1);
    }
  }

  Builder &builder;
  Kernel &kernel;
  Table<BlockId, Node> nodes;
  Table<BlockId, Block> blocks;
};

} // namespace

void layOut(Builder &builder) { Layout(builder).run(); }

} // namespace gpuproof::ir
