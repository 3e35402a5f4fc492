#include "verify/findings/Witness.h"

#include "ir/Element.h"
#include "ir/Evaluate.h"
#include "verify/findings/Faults.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using interpreter::Step;
using llvm::formatv;

constexpr size_t MaxCellsShown = 12;
constexpr size_t MaxArgumentsShown = 8;

const char *nameOf(interpreter::Fill fill) {
  constexpr std::array Names = {"zeros", "ones", "ascending numbers", "small scattered numbers",
                                "scattered numbers"};
  return Names[static_cast<size_t>(fill)];
}

bool anyInstruction(const ir::Kernel &kernel, llvm::function_ref<bool(ir::ValueId)> test) {
  return llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
    return llvm::any_of(block.instructions, test);
  });
}

Action actionOf(const ir::Kernel &kernel, const Step &step, const FindingKind &kind) {
  const bool isAboutCall =
      kind == FindingKind(ir::Check::Divergence) || kind == FindingKind(ir::Check::Async);
  switch (kernel[step.instruction].opcode) {
  case ir::Opcode::WorkGroupCopy:
  case ir::Opcode::AsyncCopy:
    if (isAboutCall)
      return Action::StartCopy;
    return step.writes ? Action::CopyTo : Action::CopyFrom;
  case ir::Opcode::WaitGroupEvents:
    return Action::AwaitCopy;
  case ir::Opcode::Barrier:
  case ir::Opcode::NamedBarrier:
    return Action::Barrier;
  case ir::Opcode::MbarrierWait:
    return isAboutCall ? Action::Barrier : Action::Atomic;
  case ir::Opcode::Collective:
    return Action::Collective;
  case ir::Opcode::Atomic:
  case ir::Opcode::MbarrierArrive:
    return Action::Atomic;
  case ir::Opcode::CheckIndex:
    return Action::Index;
  case ir::Opcode::CheckOperand:
    return kernel[step.instruction].as<ir::Rule>() <= ir::Rule::AlignedCopySize ? Action::StartCopy
                                                                                : Action::Barrier;
  case ir::Opcode::Assert:
    return Action::Assert;
  default:
    return step.writes ? Action::Write : Action::Read;
  }
}

} // namespace

Number numberOf(uint64_t bits, unsigned width, ir::SourceType::Kind kind) {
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

std::string nameOf(const Triple &ids) { return formatv("({0},{1},{2})", ids[0], ids[1], ids[2]); }

std::string Narrator::name(const interpreter::ThreadName &thread) const {
  bool withBlock = showsBlocks || thread.block != Triple();
  return "thread " + nameOf(thread.thread) + (withBlock ? " of block " + nameOf(thread.block) : "");
}

std::string Narrator::access(const Step &step) const {
  const std::string verb = step.writes ? "written" : "read";
  const std::string thread = name(step.thread);
  switch (kernel[step.instruction].opcode) {
  case ir::Opcode::WorkGroupCopy:
    return verb + " by this copy" + (showsBlocks ? " in block " + nameOf(step.thread.block) : "");
  case ir::Opcode::AsyncCopy:
    return verb + " by this copy, which " + thread + " starts";
  case ir::Opcode::Atomic:
    return verb + " atomically here by " + thread;
  case ir::Opcode::MbarrierInit:
    return "initialised here by " + thread;
  case ir::Opcode::MbarrierArrive:
  case ir::Opcode::MbarrierWait:
    return "used as an mbarrier here by " + thread;
  default:
    return verb + " here by " +
           (kernel[step.instruction].is(ir::AccessMode::ByWarp) ? "the warp of " : "") + thread;
  }
}

uint64_t Narrator::rankOf(const interpreter::ThreadName &thread) const {
  const Triple &ids = thread.thread;
  return ids[0] + scenario.blockSize[0] * (ids[1] + scenario.blockSize[1] * ids[2]);
}

WitnessThread Narrator::threadOf(const Step &step) const {
  WitnessThread thread{step.thread.thread, step.thread.block, {}};
  for (auto [loop, number] : step.iterations)
    thread.iterations.push_back({kernel.locations[kernel.loops[loop].location].position, number});
  return thread;
}

Witness Narrator::witness() const {
  Witness witness{scenario.blockSize, scenario.gridSize, scenario.globalOffset};
  if (scenario.clusterSize != Triple{1, 1, 1})
    witness.cluster = scenario.clusterSize;
  if (kernel.language == ir::Language::OpenCL && anyInstruction(kernel, [&](ir::ValueId id) {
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
  for (const interpreter::Cell &cell : llvm::ArrayRef(scenario.cells).take_front(MaxCellsShown)) {
    const ir::SourceType *type = ir::scalarAt(kernel, cell.object, cell.offset);
    witness.memory.push_back(
        {ir::nameElement(kernel, cell.object, cell.offset, cell.bytes),
         numberOf(cell.value, cell.bytes * 8,
                  type != nullptr ? type->kind : ir::SourceType::Kind::Unsigned)});
  }
  if (anyInstruction(kernel, [&](ir::ValueId id) {
        return llvm::is_contained(
            {ir::Opcode::Load, ir::Opcode::Atomic, ir::Opcode::Sample, ir::Opcode::Havoc},
            kernel[id].opcode);
      }))
    witness.otherInput = nameOf(scenario.fill);
  return witness;
}

Finding Narrator::error(ir::Check check, std::string message, const Step &step,
                        std::string label) const {
  Finding finding{check, Severity::Error, std::move(message), {}, {}, witness()};
  finding.primary = enlist(finding, step, std::move(label));
  return finding;
}

void Narrator::relate(Finding &finding, const Step &step, std::string label) const {
  finding.related.push_back(enlist(finding, step, std::move(label)));
}

Remark Narrator::enlist(Finding &finding, const Step &step, std::string label) const {
  Remark remark = remarkAt(kernel, kernel[step.instruction].location, std::move(label));
  remark.deed = {finding.witness->threads.size(), actionOf(kernel, step, finding.kind)};
  finding.witness->threads.push_back(threadOf(step));
  return remark;
}

} // namespace gpuproof::verify
