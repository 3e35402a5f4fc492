#include "analysis/BackwardSlice.h"

#include "ir/Effects.h"

namespace gpuproof::analysis {
namespace {

using ir::Opcode;

llvm::DenseSet<ir::ValueId> findEvents(const ir::Kernel &kernel) {
  std::vector<ir::ValueId> pending;
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId value : block.instructions)
      llvm::append_range(pending, operandsWith(kernel[value], {ir::Role::Event}));
  llvm::DenseSet<ir::ValueId> events;
  while (!pending.empty()) {
    const ir::Instruction &source = kernel[pending.back()];
    bool isNew = events.insert(pending.back()).second;
    pending.pop_back();
    if (isNew && (source.opcode == Opcode::Phi || source.opcode == Opcode::Select))
      llvm::append_range(pending, operandsWith(source, {ir::Role::Forwarded}));
  }
  return events;
}

} // namespace

BackwardSlice::BackwardSlice(const ir::Kernel &kernel, const PointsTo &pointsTo)
    : values(kernel.values.size()), objects(kernel.objects.size()), events(findEvents(kernel)) {
  std::vector<ir::ValueId> pending;
  ir::Table<ir::ObjectId, std::vector<ir::ValueId>> stored(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks) {
    for (ir::ValueId value : block.instructions) {
      llvm::append_range(pending, controlOperands(kernel[value]));
      if (kernel[value].opcode == Opcode::Select &&
          kernel[kernel[value].operands[2]].opcode == Opcode::Undefined)
        pending.push_back(kernel[value].operands[0]);
      if (kernel[value].opcode == Opcode::Store)
        for (ir::ObjectId object : pointsTo.targets(kernel[value].operands[0]))
          stored[object].push_back(kernel[value].operands[1]);
    }
    if (block.condition)
      pending.push_back(*block.condition);
  }

  while (!pending.empty()) {
    ir::ValueId value = pending.back();
    pending.pop_back();
    if (std::exchange(values[value], 1) != 0)
      continue;
    llvm::append_range(pending, kernel[value].operands);
    if (kernel[value].opcode != Opcode::Load)
      continue;
    for (ir::ObjectId object : pointsTo.targets(kernel[value].operands[0])) {
      const ir::Space space = kernel.objects[object].space;
      if (space == ir::Space::Private)
        objects.set(indexOf(object));
      if (space == ir::Space::Private || space == ir::Space::Shared)
        llvm::append_range(pending, std::exchange(stored[object], {}));
    }
  }
}

} // namespace gpuproof::analysis
