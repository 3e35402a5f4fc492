// Finds the inputs that a fault depends on, which the host may rule out.
#include "verify/findings/Advice.h"

#include "ir/Effects.h"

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

/// The buffers that the kernel only reads, and from which the slice loads.
llvm::SetVector<ir::ObjectId> inputsIn(const analysis::Facts &facts,
                                       const llvm::SetVector<ir::ValueId> &slice) {
  const ir::Kernel &kernel = facts.kernel;
  llvm::SetVector<ir::ObjectId> inputs;
  for (const ir::ValueId id : slice)
    if (kernel[id].opcode == Opcode::Load)
      for (const ir::ObjectId target : facts.pointsTo.targets(kernel[id].operands[0]))
        if (const ir::Object &object = kernel.objects[target];
            (object.space == ir::Space::Global || object.space == ir::Space::Constant) &&
            object.initializer.empty() && !object.fill &&
            !facts.pointsTo.written().test(indexOf(target)))
          inputs.insert(target);
  return inputs;
}

/// The argument that the value is, but for conversions.
std::optional<ir::ParameterId> argumentIn(const ir::Kernel &kernel, ir::ValueId id) {
  const ir::Instruction &value = kernel[id];
  if (llvm::is_contained({Opcode::SExt, Opcode::ZExt, Opcode::Extract}, value.opcode))
    return argumentIn(kernel, value.operands[0]);
  return value.opcode == Opcode::Parameter ? std::optional(value.as<ir::ParameterId>())
                                           : std::nullopt;
}

/// The arguments that multiply something on the way to the addresses, and that no branch tests.
llvm::SetVector<ir::ParameterId> pureStridesIn(const analysis::Facts &facts,
                                               llvm::ArrayRef<ir::ValueId> addresses) {
  const ir::Kernel &kernel = facts.kernel;
  llvm::SetVector<ir::ParameterId> strides;
  for (const ir::ValueId id : backwardSlice(facts, addresses))
    if (const ir::Instruction &product = kernel[id];
        product.opcode == Opcode::Mul && llvm::none_of(product.operands, [&](ir::ValueId factor) {
          return kernel[factor].opcode == Opcode::Constant;
        }))
      for (const ir::ValueId factor : product.operands)
        if (const std::optional<ir::ParameterId> argument = argumentIn(kernel, factor))
          strides.insert(*argument);
  std::vector<ir::ValueId> tests;
  for (const ir::Block &block : kernel.blocks)
    if (block.condition)
      tests.push_back(*block.condition);
  for (const ir::ValueId id : backwardSlice(facts, tests))
    if (const std::optional<ir::ParameterId> argument = argumentIn(kernel, id))
      strides.remove(*argument);
  return strides;
}

/// The arguments of which the user or the host says more than that they are positive.
llvm::DenseSet<ir::ParameterId> relatedArguments(const analysis::Facts &facts,
                                                 const query::Query &query) {
  const ir::Kernel &kernel = facts.kernel;
  llvm::DenseSet<ir::ParameterId> related;
  for (const query::LaunchCall &call : query.launch.calls)
    related.insert_range(call.statedArguments);
  for (const ir::Instruction &precondition : kernel.values) {
    if (precondition.opcode != Opcode::Require ||
        precondition.as<ir::Precondition>().origin == ir::Origin::Inferred)
      continue;
    llvm::SmallVector<ir::ParameterId> arguments;
    bool isSign = true;
    for (const ir::ValueId id : backwardSlice(facts, precondition.operands)) {
      const ir::Instruction &part = kernel[id];
      if (part.opcode == Opcode::Parameter)
        arguments.push_back(part.as<ir::ParameterId>());
      isSign &= part.opcode != Opcode::Launch && part.opcode != Opcode::Equal &&
                (part.opcode != Opcode::Constant || part.as<ir::Bits>().value <= 1);
    }
    if (arguments.size() > 1 || !isSign)
      related.insert_range(arguments);
  }
  return related;
}

/// Where no least value was derived for a stride, the solver is free to make it too small.
std::optional<result::Advice> adviseOnStrides(const WitnessVariations &witness) {
  const ir::Kernel &kernel = witness.facts.kernel;
  const auto *race = std::get_if<interpreter::Race>(&witness.fault);
  if (race == nullptr || kernel.objects[race->place.object].space != ir::Space::Global ||
      kernel[race->first.instruction].operands.empty() ||
      kernel[race->second.instruction].operands.empty())
    return std::nullopt;
  const llvm::DenseSet<ir::ParameterId> related = relatedArguments(witness.facts, witness.query);
  for (const ir::ParameterId stride :
       pureStridesIn(witness.facts, {kernel[race->first.instruction].operands.front(),
                                     kernel[race->second.instruction].operands.front()}))
    // No tensor that is written overlaps itself, whatever else is known of its strides.
    if ((!related.contains(stride) || witness.query.launch.strideAxes.contains(stride)) &&
        !kernel.parameters[stride].isOfHost && witness.isCuredByLarge(stride))
      return result::NeedsSmallStride{kernel.parameters[stride].name};
  return std::nullopt;
}

/// One open size says how much of an array is filled, and others how much is read. The caller keeps
/// them in step. That is not so in a partial tile, which is read up to its constant end.
std::optional<result::Advice> adviseOnFilledPart(const WitnessVariations &witness) {
  const ir::Kernel &kernel = witness.facts.kernel;
  const auto *use = std::get_if<interpreter::UndefinedUse>(&witness.fault);
  if (use == nullptr || !use->place || kernel[use->source.instruction].opcode != Opcode::Load)
    return std::nullopt;
  const llvm::DenseSet<ir::ParameterId> related = relatedArguments(witness.facts, witness.query);
  const ir::ValueId address = kernel[use->source.instruction].operands.front();
  llvm::DenseSet<ir::ParameterId> reading;
  for (const ir::ValueId id : backwardSlice(witness.facts, {address, address}))
    if (const std::optional<ir::ParameterId> argument = argumentIn(kernel, id))
      reading.insert(*argument);
  if (llvm::all_of(reading, [&](ir::ParameterId id) { return related.contains(id); }))
    return std::nullopt;
  for (const ir::ParameterId id : witness.query.kernel->parameters.ids())
    if (kernel.parameters[id].kind <= ir::SourceType::Kind::Unsigned && !related.contains(id) &&
        !reading.contains(id) && !isEnumerated(witness.query, id) && witness.isCuredByMultiple(id))
      return result::NeedsSmallStride{kernel.parameters[id].name};
  return std::nullopt;
}

/// Names a variable or a float argument that was lost, and with other values of which the witness
/// shows nothing. Lost sizes are the matter of `doubtFaultsOfLostValues`.
std::optional<result::Advice> adviseOnLostValues(const WitnessVariations &witness) {
  const ir::Kernel &kernel = *witness.query.kernel;
  for (const auto &[input, loss] : witness.query.launch.lost) {
    if (const auto *id = std::get_if<ir::ObjectId>(&input);
        id != nullptr && !kernel.objects[*id].isArgument && witness.isCuredByOther(*id))
      return result::NeedsLostValue{kernel.objects[*id].name, loss};
    if (const auto *id = std::get_if<ir::ParameterId>(&input);
        id != nullptr && ir::indexOf(*id) < kernel.parameters.size() &&
        kernel.parameters[*id].kind == ir::SourceType::Kind::Float && witness.isCuredByOther(*id))
      return result::NeedsLostValue{kernel.parameters[*id].name, loss};
  }
  return std::nullopt;
}

} // namespace

std::optional<result::Advice> adviseOnData(const analysis::Facts &facts,
                                           llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  const llvm::SetVector<ir::ValueId> slice = backwardSlice(facts, culprits);
  const bool isRace = culprits.size() == 2;
  for (const ir::ValueId id : slice)
    if (kernel[id].opcode == Opcode::Atomic && isRace)
      return result::DependsOnAtomic{kernel.positionOf(id)};
  const llvm::SetVector<ir::ObjectId> inputs = inputsIn(facts, slice);
  if (inputs.empty())
    return std::nullopt;
  const ir::Object &buffer = kernel.objects[inputs.front()];
  return result::DependsOnData{.buffer = buffer.name,
                               .mayBeDistinct = isRace && buffer.isArgument && !buffer.distinct &&
                                                !buffer.sorted};
}

std::optional<result::Advice> adviseOnRacingData(const WitnessVariations &witness,
                                                 llvm::ArrayRef<ir::ValueId> addresses) {
  const analysis::Facts &facts = witness.facts;
  std::optional<result::Advice> advice = adviseOnData(facts, addresses);
  const auto inputs = inputsIn(facts, backwardSlice(facts, addresses));
  if (inputs.empty() || std::holds_alternative<result::DependsOnAtomic>(*advice) ||
      witness.needsContentsOf(inputs.getArrayRef()))
    return advice;
  return std::nullopt;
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

void nameNeededArguments(const WitnessVariations &witness, std::vector<result::Advice> &advice) {
  for (const auto advise : {adviseOnLostValues, adviseOnStrides, adviseOnFilledPart})
    if (const std::optional<result::Advice> doubt = advise(witness)) {
      advice = {*doubt};
      return;
    }
  const auto &parameters = witness.facts.kernel.parameters;
  for (result::Advice &each : advice)
    if (auto *arguments = std::get_if<result::DependsOnArguments>(&each))
      for (const ir::ParameterId id : parameters.ids())
        if (const auto named = llvm::find(arguments->inputs,
                                          result::DependsOnArguments::Input(parameters[id].name));
            named != arguments->inputs.end() && !witness.needsValueOf(id))
          arguments->inputs.erase(named);
  std::erase_if(advice, [](const result::Advice &each) {
    const auto *arguments = std::get_if<result::DependsOnArguments>(&each);
    return arguments != nullptr && arguments->inputs.empty();
  });
  if (advice.empty())
    advice = {result::UsualRemedy()};
}

bool marksUnsupportedInstance(const analysis::Facts &facts, ir::ValueId assertion) {
  const ir::Kernel &kernel = facts.kernel;
  const llvm::StringRef text = kernel[assertion].as<ir::Text>().value;
  if (!kernel.name.ends_with('>') ||
      !llvm::is_contained({"false", "0"}, text.split("&&").first.trim()))
    return false;
  // One that guards against a case leaves other runs to do the kernel's work.
  return llvm::none_of(kernel.blocks, [&](const ir::Block &block) {
    for (const ir::ValueId id : block.instructions) {
      if (kernel[id].opcode == Opcode::Assert &&
          kernel[kernel[id].operands[0]].detail == ir::Detail(ir::Bits{0}))
        return false;
      for (const ir::ValueId pointer : pointersWritten(kernel[id]))
        if (llvm::any_of(facts.pointsTo.targets(pointer), [&](ir::ObjectId target) {
              return kernel.objects[target].space == ir::Space::Global;
            }))
          return true;
    }
    return false;
  });
}

bool isInDoubt(const result::Finding &fault) {
  return llvm::any_of(fault.advice, [](const result::Advice &advice) {
    return std::holds_alternative<result::NeedsMalformedTable>(advice) ||
           std::holds_alternative<result::NeedsSmallStride>(advice) ||
           std::holds_alternative<result::NeedsUnsupportedInstance>(advice) ||
           std::holds_alternative<result::NeedsLostValue>(advice);
  });
}

} // namespace gpuproof::verify
