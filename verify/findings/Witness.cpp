#include "verify/findings/Witness.h"

#include "ir/Element.h"
#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using result::Operation;

constexpr size_t MaxCellsShown = 12;
constexpr size_t MaxArgumentsShown = 8;

bool anyInstruction(const ir::Kernel &kernel, llvm::function_ref<bool(ir::ValueId)> test) {
  return llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
    return llvm::any_of(block.instructions, test);
  });
}

Operation operationOfCollective(const ir::Collective &collective) {
  using enum ir::CollectiveKind;
  if (llvm::is_contained({Shuffle, ShuffleUp, ShuffleDown, ShuffleXor}, collective.kind))
    return collective.group == ir::GroupKind::Block ? Operation::Broadcast : Operation::Shuffle;
  return collective.kind == Ballot  ? Operation::Vote
         : collective.kind == Match ? Operation::Match
         : collective.kind == Scan  ? Operation::Scan
                                    : Operation::Collective;
}

/// The operation whose operand the rule is about.
Operation operationOfRule(ir::Rule rule) {
  using enum ir::Rule;
  switch (rule) {
  case CopySize:
  case CopySourceSize:
  case BulkCopySize:
  case AlignedCopySize:
    return Operation::AsyncCopy;
  case MbarrierCount:
    return Operation::MbarrierInit;
  case BarrierNumber:
  case BarrierCount:
    return Operation::NamedBarrier;
  case MatrixLanes:
    return Operation::Collective;
  }
  llvm_unreachable("invalid rule");
}

} // namespace

result::Number numberOf(uint64_t bits, unsigned width, ir::SourceType::Kind kind) {
  switch (kind) {
  case ir::SourceType::Kind::Signed:
    return llvm::SignExtend64(bits, width);
  case ir::SourceType::Kind::Float:
    return ir::decodeFloat({bits, width});
  case ir::SourceType::Kind::Bool:
    return bits != 0;
  default:
    return bits;
  }
}

result::Witness witnessOf(const analysis::Facts &facts, const interpreter::Scenario &scenario) {
  const ir::Kernel &kernel = facts.kernel;
  result::Witness witness{scenario.blockSize, scenario.gridSize, scenario.globalOffset};
  if (scenario.clusterSize != result::Triple{1, 1, 1})
    witness.cluster = scenario.clusterSize;
  if (kernel.target.language == ir::Language::OpenCL && anyInstruction(kernel, [&](ir::ValueId id) {
        return kernel[id].has<ir::LaunchQuery>() &&
               kernel[id].as<ir::LaunchQuery>().value == ir::LaunchValue::SubGroupSize;
      }))
    witness.subGroupSize = scenario.subGroupSize;
  for (ir::ParameterId id : kernel.parameters.ids()) {
    const ir::Parameter &parameter = kernel.parameters[id];
    // The fields of a large by-value struct would drown the few that matter.
    if (kernel.parameters.size() > MaxArgumentsShown && scenario.arguments[id] == 0 &&
        !anyInstruction(kernel, [&](ir::ValueId use) {
          return kernel[use].detail == ir::Detail(id) && facts.isRelevant(use);
        }))
      continue;
    witness.arguments.push_back(
        {parameter.name, numberOf(scenario.arguments[id], parameter.width, parameter.kind)});
  }
  for (ir::ObjectId object : scenario.nullArguments)
    witness.arguments.push_back({kernel.objects[object].name, nullptr});
  const auto show = [&](std::string name, const interpreter::Cell &cell) {
    const ir::SourceType *type = ir::scalarAt(kernel, cell.object, cell.offset);
    witness.memory.push_back(
        {std::move(name), numberOf(cell.value, cell.bytes * 8,
                                   type != nullptr ? type->kind : ir::SourceType::Kind::Unsigned)});
  };
  for (const auto &[object, bytes, value] : scenario.uniform) {
    const bool isArray =
        kernel.types[kernel.objects[object].type].kind == ir::SourceType::Kind::Array;
    show(kernel.objects[object].name + (isArray ? "[*]" : ""), {object, 0, bytes, value});
  }
  for (const interpreter::Cell &cell : llvm::ArrayRef(scenario.cells).take_front(MaxCellsShown))
    show(ir::nameElement(kernel, cell.object, cell.offset, cell.bytes), cell);
  if (anyInstruction(kernel, [&](ir::ValueId id) {
        return llvm::is_contained(
            {Opcode::Load, Opcode::Atomic, Opcode::Sample, Opcode::Havoc, Opcode::Undefined},
            kernel[id].opcode);
      }))
    witness.otherInput = scenario.fill;
  return witness;
}

result::WitnessThread threadOf(const ir::Kernel &kernel, const interpreter::Step &step) {
  result::WitnessThread thread{step.thread.thread, step.thread.block, {}};
  for (auto [loop, number] : step.iterations)
    thread.iterations.push_back({kernel.locations[kernel.loops[loop].location].position, number});
  return thread;
}

Operation operationOf(const ir::Instruction &instruction) {
  constexpr auto Named = std::to_array<std::pair<Opcode, Operation>>({
      {Opcode::Atomic, Operation::Atomic},
      {Opcode::CheckIndex, Operation::Index},
      {Opcode::CheckOverflow, Operation::Index},
      {Opcode::CheckAlignment, Operation::Access},
      {Opcode::Assert, Operation::Assert},
      {Opcode::WorkGroupCopy, Operation::WorkGroupCopy},
      {Opcode::AsyncCopy, Operation::AsyncCopy},
      {Opcode::WaitGroupEvents, Operation::WaitForCopy},
      {Opcode::Barrier, Operation::Barrier},
      {Opcode::NamedBarrier, Operation::NamedBarrier},
      {Opcode::MbarrierInit, Operation::MbarrierInit},
      {Opcode::MbarrierArrive, Operation::MbarrierArrive},
      {Opcode::MbarrierWait, Operation::MbarrierWait},
  });
  for (const auto &[opcode, operation] : Named)
    if (instruction.opcode == opcode)
      return operation;
  if (instruction.has<ir::Collective>())
    return operationOfCollective(instruction.as<ir::Collective>());
  if (instruction.has<ir::Rule>())
    return operationOfRule(instruction.as<ir::Rule>());
  return instruction.is(ir::AccessMode::ByWarp) ? Operation::WarpAccess : Operation::Access;
}

} // namespace gpuproof::verify
