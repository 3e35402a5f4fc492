#include "verify/Findings.h"

#include "ir/Element.h"
#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using llvm::formatv;
using replay::Step;

constexpr size_t MaxCellsShown = 12;
constexpr size_t MaxArgumentsShown = 8;

std::string nameOf(const Triple &ids) { return formatv("({0},{1},{2})", ids[0], ids[1], ids[2]); }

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

const char *nameOf(replay::Fill fill) {
  constexpr std::array Names = {"zeros", "ones", "ascending numbers", "small scattered numbers",
                                "scattered numbers"};
  return Names[static_cast<size_t>(fill)];
}

bool anyInstruction(const ir::Kernel &kernel, llvm::function_ref<bool(ir::ValueId)> test) {
  return llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
    return llvm::any_of(block.instructions, test);
  });
}

/// Where an instruction stands in program order.
std::pair<ir::BlockId, ptrdiff_t> orderOf(const analysis::Facts &facts, ir::ValueId id) {
  ir::BlockId block = facts.flow.blockOf(id);
  const std::vector<ir::ValueId> &list = facts.kernel.blocks[block].instructions;
  return {block, llvm::find(list, id) - list.begin()};
}

/// The part of the program between the two accesses of a race, where a barrier would help.
struct Gap {
  std::pair<ir::BlockId, ptrdiff_t> from;
  std::pair<ir::BlockId, ptrdiff_t> to;
  /// The loop whose end the gap spans.
  std::optional<ir::LoopId> around;
};

Gap gapOf(const analysis::Facts &facts, const replay::Race &race) {
  Gap gap{orderOf(facts, race.first.instruction), orderOf(facts, race.second.instruction)};
  bool isReversed = gap.to < gap.from;
  for (auto [mine, theirs] : llvm::zip(race.first.iterations, race.second.iterations))
    if (mine.first == theirs.first && mine.second != theirs.second) {
      gap.around = mine.first;
      isReversed = theirs.second < mine.second;
      break;
    }
  if (isReversed)
    std::swap(gap.from, gap.to);
  return gap;
}

/// The element of the innermost array that holds `place`, as far as arrays nest directly.
Element elementAt(const ir::Kernel &kernel, const replay::Place &place,
                  std::optional<int64_t> objectBytes = {}) {
  const ir::Object &object = kernel.objects[place.object];
  if (object.space == ir::Space::Image)
    return {formatv("{0}({1},{2},{3})", object.name, place.offset, place.y, place.z)};
  Element element{ir::nameElement(kernel, place.object, place.offset, place.bytes)};
  int64_t offset = place.offset;
  // A negative size is one that is not known.
  int64_t bytes = objectBytes.value_or(object.bytes.value_or(-1));
  for (const ir::SourceType *type = &kernel.types[object.type];
       type->kind == ir::SourceType::Kind::Array && kernel.types[type->element].bytes > 0;) {
    type = &kernel.types[type->element];
    auto stride = static_cast<int64_t>(type->bytes);
    element.array = element.array.empty() ? object.name
                                          : formatv("{0}[{1}]", element.array, element.index).str();
    element.index = llvm::divideFloorSigned(offset, stride);
    if (bytes >= 0)
      element.length = bytes / stride;
    if (offset < 0 || (element.length && element.index >= *element.length))
      break;
    offset %= stride;
    bytes = stride;
  }
  return element;
}

Action actionOf(const ir::Kernel &kernel, const Step &step, const FindingKind &kind) {
  switch (kernel[step.instruction].opcode) {
  case ir::Opcode::Copy:
    if (kind == FindingKind(ir::Check::Divergence) || kind == FindingKind(ir::Check::Async))
      return Action::StartCopy;
    return step.writes ? Action::CopyTo : Action::CopyFrom;
  case ir::Opcode::Wait:
    return Action::AwaitCopy;
  case ir::Opcode::Atomic:
    return Action::Atomic;
  case ir::Opcode::CheckIndex:
    return Action::Index;
  case ir::Opcode::Assert:
    return Action::Assert;
  default:
    if (kind == FindingKind(ir::Check::Divergence))
      return Action::Barrier;
    return step.writes ? Action::Write : Action::Read;
  }
}

class FaultDescriber {
public:
  FaultDescriber(const analysis::Facts &facts, const replay::Scenario &scenario)
      : facts(facts), kernel(facts.kernel), scenario(scenario) {}

  Finding operator()(const replay::Race &race) {
    // The access that comes later in the source is where people look first.
    bool isReversed =
        orderOf(facts, race.second.instruction) < orderOf(facts, race.first.instruction);
    const Step &primary = isReversed ? race.first : race.second;
    const Step &other = isReversed ? race.second : race.first;
    showsBlocks = primary.thread.block != other.thread.block || primary.thread.block != Triple();
    Element element = elementAt(kernel, race.place);
    Finding finding =
        error(ir::Check::Race,
              formatv("{0}-write race on '{1}'", primary.writes && other.writes ? "write" : "read",
                      element.name),
              primary, access(primary));
    finding.element = element;
    relate(finding, other, access(other));
    finding.help =
        dataHelp({race.first.instruction, race.second.instruction}).value_or(raceHelp(race));
    return finding;
  }

  Finding operator()(const replay::Divergence &divergence) {
    using Cause = replay::Divergence::Cause;
    std::string what = synchronisation(divergence.arrived);
    showsBlocks = divergence.other.block != divergence.arrived.thread.block;
    bool spansGrid = teamOf(kernel[divergence.arrived.instruction]) == ir::Team::Grid;
    std::string other = name(divergence.other);
    Finding finding = error(ir::Check::Divergence,
                            divergence.cause == Cause::OtherArguments
                                ? "the threads of a block disagree on the arguments of this " + what
                                : formatv("not all threads of {0} reach this {1} together",
                                          spansGrid ? "the grid" : "a block", what)
                                      .str(),
                            divergence.arrived, name(divergence.arrived.thread) + " is here");
    if (divergence.branch && divergence.cause != Cause::OtherArguments) {
      bool exits = divergence.cause == Cause::Exited;
      finding.related.push_back(
          remarkAt(kernel, kernel.blocks[*divergence.branch].location,
                   other + " goes the other way here" + (exits ? ", and exits" : "")));
      finding.related.back().deed = {1, exits ? Action::Exit : Action::Branch};
    }
    if (divergence.otherStep)
      relate(finding, *divergence.otherStep,
             other + (divergence.cause == Cause::OtherArguments ? " passes other arguments"
                      : divergence.otherStep->instruction == divergence.arrived.instruction
                          ? " is here in another iteration"
                          : " is here instead"));
    else
      finding.witness->threads.push_back({divergence.other.thread, divergence.other.block, {}});
    if (divergence.cause == Cause::Exited && kernel.language == ir::Language::Cuda && !spansGrid)
      finding.help = "NVIDIA's hardware lets a thread that has exited pass; if you rely on that, "
                     "say `// gpuproof: allow divergence -- REASON` at the barrier";
    else if (divergence.cause != Cause::OtherArguments)
      finding.help =
          "let every thread reach the " + what + ", and guard the work around it instead";
    return finding;
  }

  Finding operator()(const replay::OutOfBounds &fault) {
    const ir::Object &object = kernel.objects[fault.place.object];
    Element element = elementAt(kernel, fault.place, fault.objectBytes);
    Finding finding = error(ir::Check::Bounds, formatv("'{0}' is out of bounds", element.name),
                            fault.access, access(fault.access));
    finding.element = element;
    const ir::SourceType &type = kernel.types[object.type];
    auto unit = static_cast<int64_t>(
        type.kind == ir::SourceType::Kind::Array ? kernel.types[type.element].bytes : 0);
    std::string size = !fault.objectBytes ? "starts after that"
                       : unit > 0         ? has(*fault.objectBytes / unit, "element")
                                          : has(*fault.objectBytes, "byte");
    finding.related.push_back(remarkAt(kernel, object.location, "'" + object.name + "' " + size));
    finding.help = dataHelp(fault.access.instruction).value_or("");
    return finding;
  }

  Finding operator()(const replay::BadIndex &fault) {
    std::string array = "an array";
    if (fault.array)
      array = ir::nameArray(kernel, fault.array->object, fault.array->offset, fault.length);
    auto length = static_cast<int64_t>(fault.length);
    Finding finding =
        error(ir::Check::Bounds,
              formatv("index {0} is out of bounds for {1}, which {2}", fault.index,
                      fault.array ? "'" + array + "'" : array, has(length, "element")),
              fault.check, "indexed here by " + name(fault.check.thread));
    finding.element = {formatv("{0}[{1}]", array, fault.index), array, fault.index, length};
    finding.help = dataHelp(fault.check.instruction).value_or("");
    return finding;
  }

  Finding operator()(const replay::FailedAssertion &fault) {
    const std::string &text = kernel[fault.assertion.instruction].as<ir::Text>().value;
    Finding finding =
        error(ir::Check::Assertion,
              text.empty() ? "this assertion can fail" : "assertion '" + text + "' can fail",
              fault.assertion, "false in " + name(fault.assertion.thread));
    finding.help = dataHelp(fault.assertion.instruction).value_or("");
    return finding;
  }

  Finding operator()(const replay::AsyncMisuse &fault) {
    constexpr std::array Messages = {"this copy is never waited for",
                                     "this event was released by an earlier wait, or is no event",
                                     "this copy has a stride of 0"};
    return error(ir::Check::Async, Messages[static_cast<size_t>(fault.cause)], fault.step,
                 "called here by " + name(fault.step.thread));
  }

  Finding operator()(const replay::BadCoverage &fault) {
    const ir::Object &object = kernel.objects[fault.place.object];
    Element element = elementAt(kernel, fault.place);
    Finding finding{ir::Check::Coverage, Severity::Error,
                    formatv("'{0}' is written {1}", element.name,
                            fault.writes.empty() ? "by no thread" : "more than once")
                        .str(),
                    remarkAt(kernel, *object.covers, "each element is to be written once")};
    finding.witness = witness();
    finding.element = element;
    for (const Step &write : fault.writes)
      relate(finding, write, access(write));
    for (const ir::Block &block : kernel.blocks)
      for (ir::ValueId id : block.instructions)
        if (fault.writes.empty() && kernel[id].opcode == ir::Opcode::Store &&
            llvm::is_contained(facts.pointsTo.targets(kernel[id].operands[0]),
                               fault.place.object) &&
            (finding.related.empty() || finding.related.back().position != kernel.positionOf(id)))
          finding.related.push_back(remarkAt(kernel, kernel[id].location, "this store misses it"));
    return finding;
  }

private:
  static std::string has(int64_t count, llvm::StringRef unit) {
    return formatv("has {0} {1}{2}", count, unit, count == 1 ? "" : "s");
  }

  std::string name(const replay::ThreadName &thread) const {
    bool withBlock = showsBlocks || thread.block != Triple();
    return "thread " + verify::nameOf(thread.thread) +
           (withBlock ? " of block " + verify::nameOf(thread.block) : "");
  }

  std::string access(const Step &step) const {
    ir::Opcode opcode = kernel[step.instruction].opcode;
    std::string verb = step.writes ? "written" : "read";
    if (opcode == ir::Opcode::Copy)
      return verb + " by this copy" +
             (showsBlocks ? " in block " + verify::nameOf(step.thread.block) : "");
    return verb + (opcode == ir::Opcode::Atomic ? " atomically" : "") + " here by " +
           name(step.thread);
  }

  const char *synchronisation(const Step &step) const {
    ir::Opcode opcode = kernel[step.instruction].opcode;
    return opcode == ir::Opcode::Barrier ? "barrier" : opcode == ir::Opcode::Copy ? "copy" : "wait";
  }

  WitnessThread threadOf(const Step &step) const {
    WitnessThread thread{step.thread.thread, step.thread.block, {}};
    for (auto [loop, number] : step.iterations)
      thread.iterations.push_back({kernel.locations[kernel.loops[loop].location].position, number});
    return thread;
  }

  Witness witness() const {
    Witness witness{scenario.blockSize, scenario.gridSize, scenario.globalOffset};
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
    for (const replay::Cell &cell : llvm::ArrayRef(scenario.cells).take_front(MaxCellsShown)) {
      const ir::SourceType *type = ir::scalarAt(kernel, cell.object, cell.offset);
      witness.memory.push_back(
          {ir::nameElement(kernel, cell.object, cell.offset, cell.bytes),
           numberOf(cell.value, cell.bytes * 8,
                    type != nullptr ? type->kind : ir::SourceType::Kind::Unsigned)});
    }
    if (anyInstruction(kernel, [&](ir::ValueId id) {
          return llvm::is_contained(
              {ir::Opcode::Load, ir::Opcode::Atomic, ir::Opcode::Sample, ir::Opcode::Arbitrary},
              kernel[id].opcode);
        }))
      witness.otherInput = verify::nameOf(scenario.fill);
    return witness;
  }

  Finding error(ir::Check check, std::string message, const Step &step, std::string label) const {
    Finding finding{check, Severity::Error, std::move(message), {}, {}, witness()};
    finding.primary = enlist(finding, step, std::move(label));
    return finding;
  }

  void relate(Finding &finding, const Step &step, std::string label) const {
    finding.related.push_back(enlist(finding, step, std::move(label)));
  }

  /// Adds the step's thread to the witness, and says what it does.
  Remark enlist(Finding &finding, const Step &step, std::string label) const {
    Remark remark = remarkAt(kernel, kernel[step.instruction].location, std::move(label));
    remark.deed = {finding.witness->threads.size(), actionOf(kernel, step, finding.kind)};
    finding.witness->threads.push_back(threadOf(step));
    return remark;
  }

  /// The loads and atomics whose results flow into the first operands of these instructions.
  std::vector<ir::ValueId> accessesBehind(llvm::ArrayRef<ir::ValueId> instructions) const {
    std::vector<ir::ValueId> accesses;
    llvm::SetVector<ir::ValueId> slice;
    for (ir::ValueId id : instructions)
      slice.insert(kernel[id].operands.front());
    for (size_t done = 0; done < slice.size(); ++done) {
      const ir::Instruction &instruction = kernel[slice[done]];
      if (isEffect(instruction.opcode))
        accesses.push_back(slice[done]);
      else
        slice.insert_range(instruction.operands);
    }
    return accesses;
  }

  /// For a fault at an index or condition that comes from an atomic or from an input buffer.
  std::optional<Sentence> dataHelp(llvm::ArrayRef<ir::ValueId> instructions) const {
    std::vector<ir::ObjectId> inputs;
    for (ir::ValueId id : accessesBehind(instructions)) {
      if (kernel[id].opcode == ir::Opcode::Atomic && instructions.size() == 2)
        return Sentence("the index comes from the atomic on line ", kernel.positionOf(id),
                        ", yet two threads get the same; if either may win, say `// gpuproof: "
                        "allow race -- REASON`");
      if (kernel[id].opcode == ir::Opcode::Load)
        llvm::copy_if(facts.pointsTo.targets(kernel[id].operands[0]), std::back_inserter(inputs),
                      [&](ir::ObjectId object) {
                        return kernel.objects[object].isArgument &&
                               kernel.objects[object].space != ir::Space::Shared &&
                               !facts.pointsTo.written().test(indexOf(object));
                      });
    }
    if (inputs.empty())
      return std::nullopt;
    const ir::Object &object = kernel.objects[inputs.front()];
    std::string directives = "`// gpuproof: assume ...`";
    if (instructions.size() == 2 && !object.distinct && !object.sorted)
      directives =
          formatv("`// gpuproof: distinct {0}`, `sorted {0}` or `assume ...`", object.name);
    return formatv("this depends on the data in '{0}'; if the host rules that data out, say so "
                   "with {1}",
                   object.name, directives)
        .str();
  }

  Sentence raceHelp(const replay::Race &race) const {
    bool isOpenCL = kernel.language == ir::Language::OpenCL;
    auto isCopy = [&](const Step &step) {
      return kernel[step.instruction].opcode == ir::Opcode::Copy;
    };
    if (race.first.thread.block != race.second.thread.block)
      return "no barrier orders two blocks: give each block its own elements, or use atomics";
    if (isCopy(race.first))
      return "the copy is still in flight: wait for its event first, since a barrier does not "
             "complete it";
    if (race.first.instruction == race.second.instruction &&
        race.first.iterations == race.second.iterations)
      return "both threads compute the same address here";

    ir::Space space = kernel.objects[race.place.object].space;
    auto [flag, flagName] = space == ir::Space::Shared   ? std::pair(ir::FenceShared, "LOCAL")
                            : space == ir::Space::Global ? std::pair(ir::FenceGlobal, "GLOBAL")
                                                         : std::pair(ir::FenceImage, "IMAGE");
    Gap gap = gapOf(facts, race);
    for (const ir::Block &block : kernel.blocks)
      for (ir::ValueId id : block.instructions) {
        if (kernel[id].opcode != ir::Opcode::Barrier || gap.around)
          continue;
        const auto *flags = std::get_if<ir::Bits>(&kernel[kernel[id].operands[0]].detail);
        if (flags != nullptr && (flags->value & flag) == 0 && gap.from < orderOf(facts, id) &&
            orderOf(facts, id) < gap.to)
          return {"the barrier on line ", kernel.positionOf(id),
                  formatv(" lacks CLK_{0}_MEM_FENCE", flagName)};
      }
    return formatv("no {0} separates the two accesses{1}",
                   isOpenCL ? formatv("barrier(CLK_{0}_MEM_FENCE)", flagName).str()
                            : "__syncthreads()",
                   gap.around ? ", which are in different iterations" : "")
        .str();
  }

  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const replay::Scenario &scenario;
  bool showsBlocks = false;
};

} // namespace

Remark remarkAt(const ir::Kernel &kernel, ir::LocationId id, std::string message) {
  const ir::Location *location = &kernel.locations[id];
  Remark remark{location->position, std::move(message)};
  for (; location->caller; location = &kernel.locations[*location->caller])
    remark.calls.push_back({location->function, kernel.locations[*location->caller].position});
  return remark;
}

Finding describeFault(const analysis::Facts &facts, const Evidence &evidence) {
  Finding finding = std::visit(FaultDescriber(facts, evidence.scenario), evidence.fault);
  Origin origin{{finding.primary.position}};
  // Whether an element is missed or written twice, and by which stores, varies with the run.
  if (FaultSite site = siteOf(evidence.fault); site.check != ir::Check::Coverage)
    for (ir::ValueId instruction : site.instructions)
      for (std::optional<ir::LocationId> id = facts.kernel[instruction].location; id;
           id = facts.kernel.locations[*id].caller)
        origin.positions.push_back(facts.kernel.locations[*id].position);
  finding.origins = {origin};
  return finding;
}

bool shareCause(const analysis::Facts &facts, const replay::Fault &a, const replay::Fault &b) {
  auto placesOf = [&](const replay::Fault &fault) {
    llvm::SmallVector<ir::ValueId, 2> pair = siteOf(fault).instructions;
    return std::minmax({facts.kernel[pair.front()].location, facts.kernel[pair.back()].location});
  };
  if (!std::holds_alternative<replay::Race>(a) || !std::holds_alternative<replay::Race>(b))
    return false;
  if (placesOf(a) == placesOf(b))
    return true;
  auto gapIn = [&](const replay::Fault &fault) -> std::optional<Gap> {
    const auto *race = &std::get<replay::Race>(fault);
    if (race->first.thread.block != race->second.thread.block ||
        race->first.writes == race->second.writes)
      return std::nullopt;
    return gapOf(facts, *race);
  };
  std::optional<Gap> mine = gapIn(a);
  std::optional<Gap> theirs = gapIn(b);
  return mine && theirs && mine->around == theirs->around &&
         (mine->around || std::max(mine->from, theirs->from) < std::min(mine->to, theirs->to));
}

} // namespace gpuproof::verify
