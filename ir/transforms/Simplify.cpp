// Folds a whole kernel: instructions, phis, branches and straight lines of blocks.
#include "ir/Fold.h"
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace gpuproof::ir {
namespace {

class Simplifier {
public:
  explicit Simplifier(Builder &builder) : builder(builder), kernel(builder.kernel) {}

  /// One pass over the kernel. Returns whether another could find more.
  bool sweep() {
    changed = false;
    Table<BlockId, bool> reached(kernel.blocks.size());
    for (const BlockId id : reversePostOrder(kernel)) {
      reached[id] =
          id == Builder::Entry ||
          llvm::any_of(kernel.blocks[id].predecessors, [&](BlockId from) { return reached[from]; });
      if (reached[id]) {
        foldInstructions(id);
        foldBranch(id);
      } else {
        removeBlock(id);
      }
    }
    for (const BlockId id : kernel.blocks.ids())
      if (!reached[id])
        removeBlock(id);
    replacements.apply(kernel);
    return changed;
  }

  /// Relies on the sweeps to have removed the phis of blocks with one predecessor.
  void joinStraightLines() {
    for (const BlockId id : reversePostOrder(kernel)) {
      Block &block = kernel.blocks[id];
      while (block.successors.size() == 1 &&
             kernel.blocks[block.successors[0]].predecessors.size() == 1) {
        const BlockId nextId = block.successors[0];
        const Block next = std::exchange(kernel.blocks[nextId], {});
        llvm::append_range(block.instructions, next.instructions);
        block.successors = next.successors;
        block.condition = next.condition;
        block.location = next.location;
        for (const BlockId successor : block.successors)
          std::ranges::replace(kernel.blocks[successor].predecessors, nextId, id);
      }
    }
  }

private:
  void foldInstructions(BlockId id) {
    builder.enter(id);
    for (const ValueId value : std::exchange(kernel.blocks[id].instructions, {})) {
      for (ValueId &operand : kernel.values[value].operands)
        operand = replacements.resolve(operand);
      const Instruction instruction = kernel[value];
      if (alwaysPasses(instruction))
        continue;
      builder.location = instruction.location;
      if (const auto simpler = simplerThan(value, instruction)) {
        replacements.add(value, *simpler);
        changed = true;
      } else {
        kernel.blocks[id].instructions.push_back(value);
      }
    }
  }

  std::optional<ValueId> simplerThan(ValueId value, const Instruction &instruction) {
    if (builder.pseudoOf(value) == Pseudo::IsConstant &&
        builder.constantOf(instruction.operands[0]))
      return builder.constant(1, 1);
    return instruction.opcode == Opcode::Phi ? onlyIncoming(value) : fold(builder, instruction);
  }

  bool alwaysPasses(const Instruction &instruction) const {
    if (instruction.opcode == Opcode::CheckOperand)
      return builder.constantOf(instruction.operands[0]) == 1U;
    if (instruction.opcode != Opcode::CheckIndex)
      return false;
    const auto index = builder.constantOf(instruction.operands[0]);
    const auto length = builder.constantOf(instruction.operands[1]);
    return index && length && *index < *length;
  }

  /// An `Undefined` operand counts like any other: it need not equal the rest.
  std::optional<ValueId> onlyIncoming(ValueId phi) const {
    std::optional<ValueId> only;
    for (const ValueId operand : kernel[phi].operands) {
      if (operand == phi || operand == only)
        continue;
      if (only)
        return std::nullopt;
      only = operand;
    }
    return only;
  }

  void foldBranch(BlockId id) {
    Block &block = kernel.blocks[id];
    if (!block.condition)
      return;
    ValueId condition = replacements.resolve(*block.condition);
    if (builder.opcodeOf(condition) == Opcode::Xor &&
        builder.constantOf(builder.operandOf(condition, 1)) == 1U) {
      condition = builder.operandOf(condition, 0);
      std::swap(block.successors[0], block.successors[1]);
    }
    block.condition = condition;
    if (const auto bit = builder.constantOf(condition)) {
      removeEdge(id, block.successors[*bit]);
      block.successors = {block.successors[1 - *bit]};
      block.condition.reset();
    }
  }

  void removeBlock(BlockId id) {
    for (const BlockId successor : std::exchange(kernel.blocks[id], {}).successors)
      removeEdge(id, successor);
  }

  void removeEdge(BlockId from, BlockId to) {
    Block &block = kernel.blocks[to];
    auto *const edge = llvm::find(block.predecessors, from);
    if (edge == block.predecessors.end())
      return;
    for (const ValueId value : block.instructions) {
      Instruction &phi = kernel.values[value];
      if (phi.opcode != Opcode::Phi)
        break;
      phi.operands.erase(phi.operands.begin() + (edge - block.predecessors.begin()));
    }
    block.predecessors.erase(edge);
    changed = true;
  }

  Builder &builder;
  Kernel &kernel;
  Replacements replacements;
  bool changed = false;
};

} // namespace

void simplify(Builder &builder) {
  Simplifier simplifier(builder);
  while (simplifier.sweep()) {
  }
  simplifier.joinStraightLines();
}

} // namespace gpuproof::ir
