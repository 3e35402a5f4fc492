#include "analysis/PointsTo.h"

#include "ir/Effects.h"
#include "ir/Operands.h"

namespace gpuproof::analysis {
namespace {

using ir::Opcode;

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
      for (ir::ValueId pointer : pointersWritten(kernel[value])) {
        writtenAnywhere |= sets[pointer];
        for (auto loop = block.loop; loop; loop = kernel.loops[*loop].parent)
          writtenInLoop[*loop] |= sets[pointer];
      }
    }
}

bool PointsTo::update(const ir::Kernel &kernel, ir::ValueId value) {
  const ir::Instruction &instruction = kernel[value];
  bool isOther = kindOf(instruction.opcode) != ir::OpcodeKind::Forwarding;
  ir::Operands sources =
      isOther ? ir::Operands() : operandsWith(instruction, {ir::Role::Forwarded});
  bool changed = false;
  switch (instruction.opcode) {
  case Opcode::Address:
    sets[value].set(indexOf(instruction.as<ir::ObjectId>()));
    return false;
  case Opcode::Collective:
    if (instruction.width == ir::PointerWidth)
      sources = {*ir::op::Collective(instruction).value()};
    break;
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    sources.assign(instruction.operands);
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
    // The result points into no known object, and an access through it is not modelled.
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
