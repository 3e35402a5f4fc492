// Removes what a kernel does not use.
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {
namespace {

Table<ValueId, bool> findLiveValues(const Kernel &kernel) {
  llvm::SmallVector<ValueId> pending;
  for (const Block &block : kernel.blocks) {
    for (const ValueId value : block.instructions)
      if (isEffect(kernel[value].opcode))
        pending.push_back(value);
      else if (kernel[value].opcode == Opcode::KeepAlive)
        pending.push_back(kernel[value].operands[0]);
    if (block.condition)
      pending.push_back(*block.condition);
  }
  Table<ValueId, bool> live(kernel.values.size());
  while (!pending.empty()) {
    const ValueId value = pending.pop_back_val();
    if (!live[value]) {
      live[value] = true;
      llvm::append_range(pending, kernel[value].operands);
    }
  }
  return live;
}

void compactValues(Kernel &kernel) {
  auto live = findLiveValues(kernel);
  for (const Block &block : kernel.blocks)
    for (const ValueId value : block.instructions)
      if (kernel[value].opcode == Opcode::LifetimeStart)
        live[value] = block.loop && live[kernel[value].operands[0]];
  std::vector<ValueId> leaves;
  for (const ValueId value : kernel.values.ids())
    if (isSharedLeaf(kernel[value].opcode))
      leaves.push_back(value);
  auto &entry = kernel.blocks[Builder::Entry].instructions;
  entry.insert(entry.begin(), leaves.begin(), leaves.end());

  Table<ValueId, Instruction> values;
  Table<ValueId, ValueId> renamed(kernel.values.size());
  for (Block &block : kernel.blocks) {
    std::erase_if(block.instructions, [&](ValueId value) { return !live[value]; });
    for (ValueId &value : block.instructions) {
      renamed[value] = values.add(std::move(kernel.values[value]));
      value = renamed[value];
    }
  }
  for (Instruction &instruction : values)
    for (ValueId &operand : instruction.operands)
      operand = renamed[operand];
  for (Block &block : kernel.blocks)
    if (block.condition)
      block.condition = renamed[*block.condition];
  kernel.values = std::move(values);
}

void compactObjects(Kernel &kernel) {
  std::vector<ObjectId *> references;
  for (Instruction &instruction : kernel.values) {
    if (auto *object = std::get_if<ObjectId>(&instruction.detail))
      references.push_back(object);
    else if (auto *extent = std::get_if<ExtentOf>(&instruction.detail))
      references.push_back(&extent->object);
  }
  for (auto &[first, second] : kernel.aliases)
    references.insert(references.end(), {&first, &second});

  Table<ObjectId, bool> used(kernel.objects.size());
  for (const ObjectId *reference : references)
    used[*reference] = true;
  Table<ObjectId, Object> objects;
  Table<ObjectId, ObjectId> renamed(kernel.objects.size());
  for (const ObjectId id : kernel.objects.ids())
    if (used[id] || kernel.objects[id].isArgument)
      renamed[id] = objects.add(std::move(kernel.objects[id]));
  for (ObjectId *reference : references)
    *reference = renamed[*reference];
  kernel.objects = std::move(objects);
}

} // namespace

void removeDeadValues(Kernel &kernel) {
  const auto live = findLiveValues(kernel);
  for (Block &block : kernel.blocks)
    std::erase_if(block.instructions, [&](ValueId value) {
      return !live[value] && kindOf(kernel[value].opcode) != OpcodeKind::Marker;
    });
}

void compact(Kernel &kernel) {
  compactValues(kernel);
  compactObjects(kernel);
}

} // namespace gpuproof::ir
