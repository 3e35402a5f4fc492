#include "analysis/PointsTo.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::analysis {
namespace {

using ir::Opcode;

bool writesThroughFirstOperand(const ir::Instruction &instruction) {
  if (instruction.opcode == Opcode::Atomic)
    return instruction.as<ir::AtomicAccess>().operation != ir::AtomicOperation::Load;
  return llvm::is_contained({Opcode::Store, Opcode::PixelStore, Opcode::WorkGroupCopy,
                             Opcode::AsyncCopy, Opcode::MbarrierInit, Opcode::MbarrierArrive},
                            instruction.opcode);
}

bool include(ObjectSet &set, const ObjectSet &more) {
  bool grows = more.test(set);
  set |= more;
  return grows;
}

} // namespace

PointsTo::PointsTo(const ir::Kernel &kernel)
    : sets(kernel.values.size(), ObjectSet(kernel.objects.size())),
      mayBeOther(kernel.values.size()),
      contents(kernel.objects.size(), ObjectSet(kernel.objects.size())),
      writtenAnywhere(kernel.objects.size()), mapped(writtenAnywhere),
      writtenInLoop(kernel.loops.size(), writtenAnywhere) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const ir::Block &block : kernel.blocks)
      for (ir::ValueId value : block.instructions)
        changed |= update(kernel, value);
  }
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId value : block.instructions) {
      if (kernel[value].opcode == Opcode::MapSharedRank)
        mapped |= sets[value];
      if (!writesThroughFirstOperand(kernel[value]))
        continue;
      const ObjectSet &objects = sets[kernel[value].operands[0]];
      writtenAnywhere |= objects;
      for (auto loop = block.loop; loop; loop = kernel.loops[*loop].parent)
        writtenInLoop[*loop] |= objects;
    }
}

bool PointsTo::update(const ir::Kernel &kernel, ir::ValueId value) {
  const ir::Instruction &instruction = kernel[value];
  llvm::ArrayRef<ir::ValueId> sources;
  bool changed = false;
  bool isOther = true;
  switch (instruction.opcode) {
  case Opcode::Address:
    sets[value].set(indexOf(instruction.as<ir::ObjectId>()));
    return false;
  case Opcode::Offset:
  case Opcode::MapSharedRank:
    sources = instruction.operands.front();
    isOther = false;
    break;
  case Opcode::Select:
  case Opcode::Phi:
    sources = llvm::ArrayRef(instruction.operands)
                  .drop_front(instruction.opcode == Opcode::Select ? 1 : 0);
    isOther = false;
    break;
  case Opcode::Collective:
    if (instruction.width == ir::PointerWidth)
      sources = instruction.operands[1];
    break;
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    sources = instruction.operands;
    break;
  case Opcode::Load:
    for (ir::ObjectId object : targets(instruction.operands[0]))
      changed |= include(sets[value], contents[object]);
    break;
  case Opcode::Store:
    for (ir::ObjectId object : targets(instruction.operands[0]))
      if (kernel.objects[object].space == ir::Space::Private)
        changed |= include(contents[object], sets[instruction.operands[1]]);
    break;
  default:
    break;
  }
  for (ir::ValueId source : sources) {
    changed |= include(sets[value], sets[source]);
    isOther |= mayBeOther[source] != 0;
  }
  return (std::exchange(mayBeOther[value], isOther) != 0) != isOther || changed;
}

llvm::SmallVector<ir::ObjectId, 2> PointsTo::targets(ir::ValueId value) const {
  llvm::SmallVector<ir::ObjectId, 2> objects;
  for (unsigned index : sets[value].set_bits())
    objects.push_back(ir::ObjectId{index});
  return objects;
}

} // namespace gpuproof::analysis
