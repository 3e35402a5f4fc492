// The order of the passes, and what they share.
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace gpuproof::ir {
namespace {

llvm::SmallVector<ObjectId> objectsBehind(const Kernel &kernel, ValueId pointer) {
  llvm::SmallVector<ObjectId> objects;
  for (const ValueId root : rootsOf(kernel, pointer))
    if (kernel[root].opcode == Opcode::Address)
      objects.push_back(kernel[root].as<ObjectId>());
  return objects;
}

/// Settles what depends on the object behind a pointer, which only promotion brings to light.
void classifyAccesses(Kernel &kernel) {
  const auto isPrivate = [&](ObjectId id) { return kernel.objects[id].space == Space::Private; };
  for (Instruction &instruction : kernel.values) {
    // A precondition sees the present contents of its own variables: they hold nothing at launch.
    if (instruction.has<AtLaunch>() &&
        llvm::any_of(objectsBehind(kernel, instruction.operands[0]), isPrivate))
      instruction.detail = {};
    // A CUDA surface reference is an ordinary variable to Clang.
    if (instruction.has<PixelAccess>())
      for (const ObjectId image : objectsBehind(kernel, instruction.operands[0]))
        if (!isPrivate(image))
          kernel.objects[image].space = Space::Image;
  }
}

} // namespace

void finish(Builder &builder) {
  // Each round follows one more level of pointers to private variables.
  do {
    simplify(builder);
    expandSubscripts(builder);
    removeDeadValues(builder.kernel);
  } while (promote(builder));
  lowerPseudos(builder);
  layOut(builder);
  boundImages(builder);
  compact(builder.kernel);
  classifyAccesses(builder.kernel);
}

std::vector<BlockId> reversePostOrder(const Kernel &kernel) {
  std::vector<BlockId> order;
  Table<BlockId, bool> seen(kernel.blocks.size());
  std::vector<std::pair<BlockId, unsigned>> path{{Builder::Entry, 0}};
  while (!path.empty()) {
    const BlockId block = path.back().first;
    const unsigned next = path.back().second++;
    if (next == kernel.blocks[block].successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const BlockId successor = kernel.blocks[block].successors[next]; !seen[successor]) {
      seen[successor] = true;
      path.emplace_back(successor, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

void Replacements::add(ValueId replaced, ValueId replacement) {
  while (forward.size() <= indexOf(replaced))
    forward.push_back(static_cast<ValueId>(forward.size()));
  forward[indexOf(replaced)] = replacement;
}

ValueId Replacements::resolve(ValueId value) {
  ValueId last = value;
  while (indexOf(last) < forward.size() && forward[indexOf(last)] != last)
    last = forward[indexOf(last)];
  while (value != last)
    value = std::exchange(forward[indexOf(value)], last);
  return last;
}

void Replacements::apply(Kernel &kernel) {
  for (Block &block : kernel.blocks) {
    for (const ValueId value : block.instructions)
      for (ValueId &operand : kernel.values[value].operands)
        operand = resolve(operand);
    if (block.condition)
      block.condition = resolve(*block.condition);
  }
}

} // namespace gpuproof::ir
