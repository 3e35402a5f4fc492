#include "host/link/KernelUse.h"

#include "analysis/PointsTo.h"
#include "ir/Effects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::host {
namespace {

using ir::Opcode;
using ir::ValueId;
using Marks = ir::Table<ValueId, bool>;

/// Marks the values for which `rule` holds, given the marks so far.
Marks propagate(const ir::Kernel &kernel,
                llvm::function_ref<bool(const ir::Instruction &, const Marks &)> rule) {
  Marks marks(kernel.values.size());
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const ValueId id : kernel.values.ids())
      if (!marks[id] && rule(kernel[id], marks))
        marks[id] = hasGrown = true;
  return marks;
}

bool usesMarked(const ir::Instruction &instruction, const Marks &marks) {
  return llvm::any_of(instruction.operands, [&](ValueId id) { return marks[id]; });
}

bool isMath(const ir::Instruction &instruction, std::initializer_list<ir::MathFunction> functions) {
  return instruction.has<ir::MathFunction>() &&
         llvm::is_contained(functions, instruction.as<ir::MathFunction>());
}

bool isData(const ir::Instruction &instruction, const Marks &data) {
  switch (instruction.opcode) {
  case Opcode::Load:
  case Opcode::Atomic:
  case Opcode::PixelLoad:
  case Opcode::Opaque:
    return true;
  case Opcode::Sample:
    return !instruction.has<ir::ImageAxis>();
  // A mask or a remainder brings any data into range.
  case Opcode::And:
    return instruction.width == 1 ? usesMarked(instruction, data)
                                  : data[instruction.operands[0]] && data[instruction.operands[1]];
  case Opcode::URem:
    return data[instruction.operands[1]];
  default:
    return usesMarked(instruction, data) ||
           isMath(instruction, {ir::MathFunction::ToSigned, ir::MathFunction::ToUnsigned});
  }
}

/// Whether data decides how far an index runs.
bool isBoundedByData(const ir::Kernel &kernel, const Marks &data) {
  const Marks varies = propagate(kernel, [](const ir::Instruction &each, const Marks &marks) {
    return each.opcode == Opcode::Launch || each.opcode == Opcode::Phi || usesMarked(each, marks);
  });
  const auto boundsIndex = [&](ValueId bound, ValueId index) {
    return data[bound] && !data[index] && varies[index];
  };
  const auto isBound = [&](const ir::Instruction &each) {
    return (each.opcode == Opcode::SLess || each.opcode == Opcode::ULess) &&
           (boundsIndex(each.operands[0], each.operands[1]) ||
            boundsIndex(each.operands[1], each.operands[0]));
  };
  const auto endsLoop = [&](const ir::Block &block) {
    return block.loop && block.condition && data[*block.condition] &&
           llvm::any_of(block.successors, [&](ir::BlockId next) {
             return !kernel.loops[*block.loop].contains(next);
           });
  };
  return llvm::any_of(kernel.values, isBound) || llvm::any_of(kernel.blocks, endsLoop);
}

/// The backward slice of the addresses and branches, through all memory that the kernel writes.
void findSteering(const ir::Kernel &kernel, const analysis::PointsTo &pointsTo, KernelUse &use) {
  llvm::SetVector<ValueId> slice;
  llvm::DenseMap<ir::ObjectId, llvm::SmallVector<ValueId>> writers;
  for (const ir::Block &block : kernel.blocks) {
    if (block.condition)
      slice.insert(*block.condition);
    for (const ValueId id : block.instructions) {
      if (isEffect(kernel[id].opcode))
        slice.insert_range(controlOperands(kernel[id]));
      for (const ValueId pointer : pointersWritten(kernel[id]))
        for (const ir::ObjectId object : pointsTo.targets(pointer))
          writers[object].push_back(id);
    }
  }
  for (size_t next = 0; next < slice.size(); ++next) {
    const ir::Instruction &instruction = kernel[slice[next]];
    slice.insert_range(instruction.operands);
    if (instruction.has<ir::ParameterId>())
      use.steeringParameters.insert(instruction.as<ir::ParameterId>());
    for (const ValueId pointer : pointersRead(instruction))
      for (const ir::ObjectId object : pointsTo.targets(pointer))
        if (use.steeringContents.insert(object).second)
          slice.insert_range(writers.lookup(object));
  }
}

/// The choice of an image counts as data.
bool isPixelOfData(const ir::Kernel &kernel, const ir::Instruction &access, const Marks &data) {
  const llvm::ArrayRef<ValueId> operands = access.operands;
  return access.has<ir::PixelAccess>() &&
         (kernel[operands[0]].opcode != Opcode::Address ||
          llvm::any_of(operands.slice(1, 3), [&](ValueId coordinate) { return data[coordinate]; }));
}

void findAccesses(const ir::Kernel &kernel, const analysis::PointsTo &pointsTo, KernelUse &use) {
  const Marks data = propagate(kernel, isData);
  const bool isAllData = isBoundedByData(kernel, data);
  for (const ir::Block &block : kernel.blocks)
    for (const ValueId id : block.instructions) {
      const ir::Instruction &instruction = kernel[id];
      use.mayWriteAnything |= instruction.opcode == Opcode::Unsupported;
      for (const ValueId pointer : pointersWritten(instruction))
        use.mayWriteAnything |= !pointsTo.isPlainAddress(pointer);
      for (const ValueId operand : instruction.operands)
        for (const ir::ObjectId object : pointsTo.targets(operand)) {
          if (instruction.opcode == Opcode::Equal)
            use.comparedWithNull.insert(object);
          if (!isEffect(instruction.opcode))
            continue;
          use.accessed.insert(object);
          // A pointer that comes back from memory counts as data, which is only the more careful.
          if (isAllData || data[operand] || isPixelOfData(kernel, instruction, data))
            use.indexedByData.insert(object);
        }
    }
}

} // namespace

KernelUse::KernelUse(const ir::Kernel &kernel) {
  const analysis::PointsTo pointsTo(kernel);
  findAccesses(kernel, pointsTo, *this);
  findSteering(kernel, pointsTo, *this);
  for (const ir::Instruction &instruction : kernel.values)
    if (const auto *query = std::get_if<ir::LaunchQuery>(&instruction.detail))
      launchValues.insert({query->value, query->axis});
    else if (instruction.opcode == Opcode::Extent)
      sized.insert(instruction.as<ir::ExtentOf>().object);
    else if (instruction.opcode == Opcode::ValueRange)
      described.insert(instruction.as<ir::ExtentOf>().object);
  for (const auto &[first, second] : kernel.aliases)
    aliased.insert_range(std::array{first, second});
  for (const ir::ObjectId id : kernel.objects.ids()) {
    const ir::Object &object = kernel.objects[id];
    if (object.space == ir::Space::Shared && !object.bytes)
      dynamicShared = id;
    if (object.distinct || object.sorted)
      described.insert(id);
    if (pointsTo.written().test(indexOf(id)))
      written.insert(id);
  }
}

} // namespace gpuproof::host
