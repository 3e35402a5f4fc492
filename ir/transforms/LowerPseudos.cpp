// Decides the pending instructions, whose meaning depends on the code around them.
#include "ir/Evaluate.h"
#include "ir/transforms/Passes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {
namespace {

/// The one space of all that the pointer may point to.
std::optional<Space> spaceBehind(const Kernel &kernel, ValueId pointer) {
  std::optional<Space> space;
  for (const ValueId root : rootsOf(kernel, pointer)) {
    if (kernel[root].opcode != Opcode::Address)
      return std::nullopt;
    const Space next = kernel.objects[kernel[root].as<ObjectId>()].space;
    if (space.value_or(next) != next)
      return std::nullopt;
    space = next;
  }
  return space;
}

/// Follows a thread whose test of an mbarrier has failed. If it comes back to the test with nothing
/// changed, a failure leaves no trace, and the test may as well wait until it succeeds.
class FailedTest {
public:
  FailedTest(const Builder &builder, ValueId test)
      : builder(builder), kernel(builder.kernel), test(test) {
    known[test] = 0;
  }

  bool isRepeated(BlockId id) {
    llvm::ArrayRef<ValueId> ahead = kernel.blocks[id].instructions;
    ahead = ahead.drop_until([&](ValueId value) { return value == test; }).drop_front();
    for (;; ahead = kernel.blocks[id].instructions) {
      for (const ValueId value : ahead)
        if (value == test || !changesNothing(value))
          return value == test && !isRemembered();
      const Block &block = kernel.blocks[id];
      const std::optional<uint64_t> bit = block.condition ? bitsOf(*block.condition) : 1;
      if (!bit || block.successors.empty())
        return false;
      id = block.successors[1 - *bit];
      if (!seen.insert(id).second)
        return false;
    }
  }

private:
  std::optional<uint64_t> bitsOf(ValueId value) const {
    const auto found = known.find(value);
    return found != known.end() ? found->second : builder.constantOf(value);
  }

  /// Whether a variable that holds the outcome of the last test does more than steer the loop.
  bool isRemembered() const {
    const auto isKnown = [&](ValueId value) { return known.contains(value); };
    const auto usesKnown = [&](ValueId user) {
      return !isKnown(user) && llvm::any_of(kernel[user].operands, isKnown);
    };
    const auto isPhi = [&](ValueId value) { return kernel[value].opcode == Opcode::Phi; };
    return llvm::any_of(known.keys(), isPhi) &&
           std::ranges::any_of(kernel.blocks.ids(), [&](BlockId id) {
             const Block &block = kernel.blocks[id];
             return llvm::any_of(block.instructions, usesKnown) ||
                    (block.condition && isKnown(*block.condition) && !seen.contains(id));
           });
  }

  bool changesNothing(ValueId value) {
    const Instruction &instruction = kernel[value];
    if (instruction.opcode == Opcode::Load)
      return spaceBehind(kernel, instruction.operands[0]) == Space::Private;
    if (isEffect(instruction.opcode))
      return llvm::is_contained({Opcode::CheckIndex, Opcode::CheckAlignment}, instruction.opcode);
    const bool isPhi = instruction.opcode == Opcode::Phi;
    llvm::SmallVector<Scalar, 3> operands;
    for (const ValueId operand : instruction.operands) {
      const auto bits = bitsOf(operand);
      if (!bits || (isPhi && bits != bitsOf(instruction.operands[0])))
        return !isPhi;
      operands.push_back({*bits, builder.widthOf(operand)});
    }
    if (const auto bits = isPhi ? bitsOf(instruction.operands[0]) : evaluate(instruction, operands))
      known[value] = *bits;
    return true;
  }

  const Builder &builder;
  const Kernel &kernel;
  ValueId test;
  llvm::DenseMap<ValueId, uint64_t> known;
  llvm::SmallDenseSet<BlockId> seen;
};

/// The blocks that a thread can enter from these, if it stops in `last`.
llvm::DenseSet<BlockId> reachedFrom(const Kernel &kernel, llvm::ArrayRef<BlockId> starts,
                                    BlockId last) {
  llvm::DenseSet<BlockId> seen;
  for (llvm::SmallVector<BlockId> pending(starts); !pending.empty();)
    if (const BlockId id = pending.pop_back_val(); seen.insert(id).second && id != last)
      llvm::append_range(pending, kernel.blocks[id].successors);
  return seen;
}

bool runsExactlyOnce(const Kernel &kernel, BlockId block) {
  const auto isOtherEnd = [&](BlockId id) {
    return id != block && kernel.blocks[id].successors.empty();
  };
  return llvm::none_of(reachedFrom(kernel, {Builder::Entry}, block), isOtherEnd) &&
         !reachedFrom(kernel, kernel.blocks[block].successors, block).contains(block);
}

class Settler {
public:
  explicit Settler(Builder &builder) : builder(builder), kernel(builder.kernel) {}

  void run() {
    for (const BlockId id : kernel.blocks.ids()) {
      std::optional<ValueId> lastEffect;
      for (const ValueId value : kernel.blocks[id].instructions) {
        if (const auto kind = builder.pseudoOf(value))
          decide(value, *kind, id, lastEffect);
        if (isEffect(kernel[value].opcode))
          lastEffect = value;
      }
      std::erase_if(kernel.blocks[id].instructions,
                    [&](ValueId value) { return dropped.contains(value); });
    }
    replacements.apply(kernel);
  }

private:
  void decide(ValueId value, Pseudo kind, BlockId block, std::optional<ValueId> lastEffect) {
    switch (kind) {
    case Pseudo::PhaseTest:
      if (FailedTest(builder, value).isRepeated(block)) {
        replacements.add(value, builder.constant(1, 1));
        become(value, Opcode::MbarrierWait, 0, {});
      }
      break;
    case Pseudo::ClusterWait:
      if (lastEffect && builder.pseudoOf(*lastEffect) == Pseudo::ClusterArrival) {
        become(*lastEffect, Opcode::Barrier, 0, GroupKind::Cluster);
        dropped.insert(value);
      }
      break;
    case Pseudo::SpaceOf:
      if (const auto space = spaceBehind(kernel, builder.operandOf(value, 0))) {
        replacements.add(value, builder.constant(8, static_cast<uint64_t>(*space)));
        dropped.insert(value);
      }
      break;
    case Pseudo::IsConstant:
      replacements.add(value, builder.constant(1, 0));
      dropped.insert(value);
      break;
    case Pseudo::PartialCollective:
      if (!runsExactlyOnce(kernel, block)) {
        kernel.values[value].operands = {builder.operandOf(value, 1)};
        become(value, Opcode::Uncomputed, builder.widthOf(value), {});
      }
      break;
    case Pseudo::ClusterArrival:
    case Pseudo::SharedAddress:
    case Pseudo::PixelCheck:
      break;
    }
  }

  void become(ValueId value, Opcode opcode, unsigned width, Detail detail) {
    Instruction &instruction = kernel.values[value];
    instruction.opcode = opcode;
    instruction.width = width;
    instruction.detail = std::move(detail);
    builder.pseudos.erase(value);
  }

  Builder &builder;
  Kernel &kernel;
  Replacements replacements;
  llvm::DenseSet<ValueId> dropped;
};

} // namespace

void lowerPseudos(Builder &builder) {
  if (builder.pseudos.empty())
    return;
  recoverSharedPointers(builder);
  removeDeadValues(builder.kernel);
  Settler(builder).run();
  simplify(builder);
}

} // namespace gpuproof::ir
