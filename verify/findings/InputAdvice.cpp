// Finds the inputs that a fault depends on, which the host may rule out.
#include "verify/findings/Advice.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;

/// All that flows into these values, the nearest first. It is followed through private and shared
/// memory and other lanes, and from a loop's variable to the loop's test.
llvm::SetVector<ir::ValueId> backwardSlice(const analysis::Facts &facts,
                                           llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  ir::Table<ir::ObjectId, std::vector<ir::ValueId>> stored(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel[id].opcode == Opcode::Store)
        for (const ir::ObjectId object : facts.pointsTo.targets(kernel[id].operands[0]))
          if (kernel.objects[object].space != ir::Space::Global)
            stored[object].push_back(kernel[id].operands[1]);

  llvm::SetVector<ir::ValueId> slice(llvm::from_range, culprits);
  for (size_t done = 0; done < slice.size(); ++done) {
    const ir::ValueId id = slice[done];
    const ir::Instruction &instruction = kernel[id];
    if (instruction.opcode == Opcode::Load)
      for (const ir::ObjectId object : facts.pointsTo.targets(instruction.operands[0]))
        slice.insert_range(std::exchange(stored[object], {}));
    if (!isEffect(instruction.opcode) || instruction.opcode == Opcode::Collective)
      slice.insert_range(instruction.operands);
    if (instruction.opcode == Opcode::Phi && culprits.size() == 1)
      if (const ir::Block &block = kernel.blocks[facts.flow.blockOf(id)];
          block.loop && block.condition &&
          &kernel.blocks[kernel.loops[*block.loop].header] == &block)
        slice.insert(*block.condition);
  }
  return slice;
}

} // namespace

std::optional<result::Advice> adviseOnData(const analysis::Facts &facts,
                                           llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  std::vector<ir::ObjectId> inputs;
  for (const ir::ValueId id : backwardSlice(facts, culprits)) {
    if (kernel[id].opcode == Opcode::Atomic && culprits.size() == 2)
      return result::DependsOnAtomic{kernel.positionOf(id)};
    if (kernel[id].opcode == Opcode::Load)
      llvm::copy_if(
          facts.pointsTo.targets(kernel[id].operands[0]), std::back_inserter(inputs),
          [&](ir::ObjectId target) {
            const ir::Object &object = kernel.objects[target];
            return (object.space == ir::Space::Global || object.space == ir::Space::Constant) &&
                   object.initializer.empty() && !facts.pointsTo.written().test(indexOf(target));
          });
  }
  if (inputs.empty())
    return std::nullopt;
  const ir::Object &object = kernel.objects[inputs.front()];
  return result::DependsOnData{.buffer = object.name,
                               .mayBeDistinct = culprits.size() == 2 && object.isArgument &&
                                                !object.distinct && !object.sorted};
}

std::optional<result::Advice> adviseOnArguments(const analysis::Facts &facts,
                                                const query::Query &query,
                                                llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  const llvm::DenseSet<ir::ParameterId> stated = query::argumentsConstrainedByUser(kernel);

  const bool mayBoundGrid =
      !stated.empty() || llvm::any_of(query.assumptions, [](const query::Assumption &each) {
        return isFromCaller(each.origin);
      });
  result::DependsOnArguments advice;
  for (const ir::ValueId id : backwardSlice(facts, culprits)) {
    std::optional<result::DependsOnArguments::Input> input;
    if (const auto *argument = std::get_if<ir::ParameterId>(&kernel[id].detail);
        argument != nullptr && !stated.contains(*argument) && !isEnumerated(query, *argument) &&
        !kernel.parameters[*argument].isOfHost &&
        kernel.parameters[*argument].kind <= ir::SourceType::Kind::Unsigned)
      input = kernel.parameters[*argument].name;
    if (const auto *read = std::get_if<ir::LaunchQuery>(&kernel[id].detail);
        read != nullptr && read->value == ir::LaunchValue::BlockId && culprits.size() == 1 &&
        !(kernel.grid && (*kernel.grid)[read->axis]) && !mayBoundGrid)
      input = result::DependsOnArguments::BlockCount();
    if (input && !llvm::is_contained(advice.inputs, *input))
      advice.inputs.push_back(*input);
  }
  if (advice.inputs.empty())
    return std::nullopt;
  return advice;
}

} // namespace gpuproof::verify
