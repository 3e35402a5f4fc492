// Follows values through a kernel. Nothing here bears on soundness: it only chooses what is stated.
#include "frontend/host/KernelUse.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::host {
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
  case Opcode::Sample:
  case Opcode::PixelLoad:
  case Opcode::Opaque:
    return true;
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

} // namespace

KernelUse::KernelUse(const ir::Kernel &kernel) {
  const Marks data = propagate(kernel, isData);
  const bool isAllData = isBoundedByData(kernel, data);
  for (const ir::Instruction &instruction : kernel.values) {
    if (const auto *query = std::get_if<ir::LaunchQuery>(&instruction.detail))
      launchValues.insert({query->value, query->axis});
    else if (instruction.opcode == Opcode::Extent || instruction.opcode == Opcode::ValueRange)
      described.insert(instruction.as<ir::ExtentOf>().object);
    using enum ir::MathFunction;
    if (isMath(instruction, {Equal, Less, LessEqual, ToSigned, ToUnsigned}))
      for (const ValueId operand : instruction.operands)
        if (kernel[operand].has<ir::ParameterId>())
          steeringFloats.insert(kernel[operand].as<ir::ParameterId>());
  }
  for (const auto &[first, second] : kernel.aliases)
    described.insert_range(std::array{first, second});

  for (const ir::ObjectId id : kernel.objects.ids()) {
    const ir::Object &object = kernel.objects[id];
    if (object.space == ir::Space::Shared && !object.bytes)
      dynamicShared = id;
    else if (!object.isArgument)
      continue;
    if (object.distinct || object.sorted)
      described.insert(id);
    const Marks points = propagate(kernel, [&](const ir::Instruction &each, const Marks &marks) {
      return each.detail == ir::Detail(id) ||
             (llvm::is_contained(
                  {Opcode::Offset, Opcode::MapSharedRank, Opcode::Select, Opcode::Phi},
                  each.opcode) &&
              usesMarked(each, marks));
    });
    for (const ir::Instruction &instruction : kernel.values)
      for (const auto [index, operand] : llvm::enumerate(instruction.operands)) {
        if (!points[operand])
          continue;
        if (instruction.opcode == Opcode::Equal)
          comparedWithNull.insert(id);
        if (!isEffect(instruction.opcode))
          continue;
        accessed.insert(id);
        if (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Atomic)
          if (const ir::TypeId element = kernel.types[object.type].element;
              kernel.types[element].kind <= ir::SourceType::Kind::Unsigned)
            readAsIntegers.insert(id);
        if (isAllData || data[operand] || (instruction.opcode == Opcode::Store && index == 1))
          indexedByData.insert(id);
      }
  }
}

} // namespace gpuproof::frontend::host
