#include "query/ValueRanges.h"

#include "analysis/PointsTo.h"
#include "ir/Operands.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;
using ir::ValueId;

/// Any other load may see parts of two elements, or another buffer.
bool loadsElementOf(const ir::ExtentOf &buffer, const ir::Instruction &load,
                    const analysis::PointsTo &pointsTo) {
  return load.opcode == Opcode::Load && load.width == 8 * buffer.elementBytes &&
         (!load.shape || (load.shape->alignment >= buffer.elementBytes &&
                          load.shape->offset % buffer.elementBytes == 0)) &&
         pointsTo.isPlainAddress(load.operands[0]) &&
         llvm::equal(pointsTo.targets(load.operands[0]), std::array{buffer.object});
}

void assumeInRange(ir::Builder &builder, const ir::Instruction &range, ValueId loaded) {
  const ir::Kernel &kernel = builder.kernel;
  const ir::Object &object = kernel.objects[range.as<ir::ExtentOf>().object];
  const ir::SourceType &type = kernel.types[kernel.types[object.type].element];
  const ValueId element = builder.resize(loaded, 64, type.kind == ir::SourceType::Kind::Signed);
  const ir::op::ValueRange bounds(range);
  const ValueId isAtLeastLow =
      builder.complement(builder.less(element, bounds.low(), /*isSigned=*/true));
  const ValueId isBelowHigh = builder.less(element, bounds.high(), /*isSigned=*/true);
  builder.emit(Opcode::Assume, 0, {builder.binary(Opcode::And, isAtLeastLow, isBelowHigh)},
               ir::Text{"the elements of '" + object.name + "' lie in the range that is stated"});
}

} // namespace

void assumeValueRanges(ir::Builder &builder) {
  assert(builder.atLaunch && "the loads that this adds are no accesses");
  ir::Kernel &kernel = builder.kernel;
  std::vector<ir::Instruction> ranges;
  for (ir::Block &block : kernel.blocks)
    llvm::erase_if(block.instructions, [&](ValueId id) {
      if (kernel[id].opcode == Opcode::ValueRange)
        ranges.push_back(kernel[id]);
      return kernel[id].opcode == Opcode::ValueRange;
    });
  if (ranges.empty())
    return;
  const analysis::PointsTo pointsTo(kernel);
  for (const ir::BlockId block : kernel.blocks.ids())
    for (const ValueId id : llvm::to_vector(kernel.blocks[block].instructions))
      for (const ir::Instruction &range : ranges) {
        if (kernel[id].has<ir::AtLaunch>() ||
            !loadsElementOf(range.as<ir::ExtentOf>(), kernel[id], pointsTo))
          continue;
        // The directive speaks of what the buffer held at launch, whatever was written since.
        builder.insertBefore(block, id);
        builder.location = range.location;
        const ValueId initial = builder.load(kernel[id].operands[0], kernel[id].width);
        assumeInRange(builder, range, initial);
        // The access is checked first, since an element that is out of bounds is in no range.
        std::vector<ValueId> &instructions = kernel.blocks[block].instructions;
        const auto access = llvm::find(instructions, id);
        std::rotate(llvm::find(instructions, initial), access, std::next(access));
      }
}

} // namespace gpuproof::query
