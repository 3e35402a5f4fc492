#include "analysis/Relevance.h"

namespace gpuproof::analysis {
namespace {

using ir::Opcode;

/// The operands of an effect that decide what it touches or checks.
llvm::SmallVector<ir::ValueId, 3> steeringOperands(const ir::Instruction &instruction) {
  llvm::SmallVector<ir::ValueId, 3> operands = instruction.operands;
  if (!isEffect(instruction.opcode) || instruction.opcode == Opcode::Unsupported)
    return {};
  if (instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Atomic)
    operands.truncate(1);
  else if (instruction.opcode == Opcode::PixelStore)
    operands.pop_back();
  else if (instruction.has<ir::Collective>() &&
           instruction.as<ir::Collective>().exchange < ir::CollectiveKind::Agree)
    operands.erase(operands.begin() + 1);
  return operands;
}

llvm::DenseSet<ir::ValueId> findEvents(const ir::Kernel &kernel) {
  std::vector<ir::ValueId> pending;
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId value : block.instructions) {
      if (kernel[value].opcode == Opcode::WaitGroupEvents)
        llvm::append_range(pending, kernel[value].operands);
      else if (kernel[value].opcode == Opcode::WorkGroupCopy)
        pending.push_back(kernel[value].operands.back());
    }
  llvm::DenseSet<ir::ValueId> events;
  while (!pending.empty()) {
    const ir::Instruction &source = kernel[pending.back()];
    bool isNew = events.insert(pending.back()).second;
    pending.pop_back();
    if (isNew && (source.opcode == Opcode::Phi || source.opcode == Opcode::Select))
      llvm::append_range(
          pending, llvm::drop_begin(source.operands, source.opcode == Opcode::Select ? 1 : 0));
  }
  return events;
}

} // namespace

Relevance::Relevance(const ir::Kernel &kernel, const PointsTo &pointsTo)
    : values(kernel.values.size()), objects(kernel.objects.size()), events(findEvents(kernel)) {
  std::vector<ir::ValueId> pending;
  ir::Table<ir::ObjectId, std::vector<ir::ValueId>> stored(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks) {
    for (ir::ValueId value : block.instructions) {
      llvm::append_range(pending, steeringOperands(kernel[value]));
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
