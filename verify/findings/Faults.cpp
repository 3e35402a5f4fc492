#include "verify/findings/Faults.h"

#include "ir/Element.h"
#include "verify/findings/Advice.h"
#include "verify/findings/FaultSite.h"
#include "verify/findings/RaceWindow.h"
#include "verify/findings/Witness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using interpreter::Step;
using ir::Opcode;
using llvm::formatv;
using result::Operation;

/// The element of the innermost array that holds `place`, as far as arrays nest directly.
result::Element elementAt(const ir::Kernel &kernel, const interpreter::Place &place,
                          std::optional<int64_t> objectBytes = {}) {
  const ir::Object &object = kernel.objects[place.object];
  if (object.space == ir::Space::Image)
    return {formatv("{0}({1},{2},{3})", object.name, place.offset, place.y, place.z)};
  result::Element element{ir::nameElement(kernel, place.object, place.offset, place.bytes)};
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

/// Fills in a finding whose kind and witness are set.
class FindingBuilder {
public:
  FindingBuilder(const analysis::Facts &facts, const query::Query &query,
                 const interpreter::Scenario &scenario, result::Finding &finding)
      : facts(facts), kernel(facts.kernel), query(query), scenario(scenario), finding(finding) {}

  void operator()(const interpreter::Race &race) {
    // The access that comes later in the source is where people look first.
    const bool isReversed =
        pointOf(facts, race.second.instruction) < pointOf(facts, race.first.instruction);
    finding.element = elementAt(kernel, race.place);
    setProblem(result::Race{{{finding.element->name, race.first.writes && race.second.writes}}},
               isReversed ? race.first : race.second);
    finding.related = {addThread(isReversed ? race.second : race.first)};
    finding.advice = adviseOnRace(facts, query, scenario, race);
  }

  void operator()(const interpreter::Divergence &fault) {
    using enum result::DivergenceCause;
    const ir::Instruction &call = kernel[fault.arrived.instruction];
    const ir::ValueId there = fault.otherStep.value_or(fault.arrived).instruction;
    const result::Divergence divergence{
        .cause = fault.cause,
        .group = groupAt(call, fault.members),
        .otherGroup = groupAt(kernel[there], fault.otherMembers),
        .isAtSameInstruction = there == fault.arrived.instruction,
        .isToleratedByHardware =
            fault.cause == Exited && kernel.target.language == ir::Language::Cuda &&
            call.opcode == Opcode::Barrier && groupOf(call) == ir::GroupKind::Block};
    setProblem(divergence, fault.arrived);
    if (fault.cause == OutsideMask)
      return;
    if (fault.branch) {
      const ir::Block &branch = kernel.blocks[*fault.branch];
      finding.related.emplace_back(siteAt(kernel, branch.location)).step = {
          1, fault.cause == Exited ? Operation::Exit : Operation::Branch};
      if (branch.condition && fault.cause != OtherArguments && fault.cause != OtherMask &&
          divergence.group.kind != ir::GroupKind::Lanes && !divergence.isToleratedByHardware)
        if (auto advice = adviseOnArguments(facts, query, *branch.condition))
          finding.advice.push_back(std::move(*advice));
    }
    if (fault.otherStep)
      finding.related.push_back(addThread(*fault.otherStep));
    else
      finding.witness->threads.push_back({fault.other.thread, fault.other.block, {}});
  }

  void operator()(const interpreter::Deadlock &fault) {
    setProblem(result::Deadlock{fault.arrivals, fault.bytes}, fault.waiting);
    if (fault.other)
      finding.related = {addThread(*fault.other)};
  }

  void operator()(const interpreter::AbsentPeer &fault) {
    setProblem(result::AbsentBlock{fault.cause, fault.owner}, fault.access);
    finding.element = elementAt(kernel, fault.place);
  }

  void operator()(const interpreter::OutOfBounds &fault) {
    const ir::Object &object = kernel.objects[fault.place.object];
    result::OutOfBounds problem{object.name, fault.objectBytes, result::OutOfBounds::Unit::Byte};
    if (const ir::SourceType &type = kernel.types[object.type];
        problem.size && type.kind == ir::SourceType::Kind::Array &&
        kernel.types[type.element].bytes > 0) {
      *problem.size /= static_cast<int64_t>(kernel.types[type.element].bytes);
      problem.unit = result::OutOfBounds::Unit::Element;
    }
    setProblem(problem, fault.access);
    finding.element = elementAt(kernel, fault.place, fault.objectBytes);
    finding.related = {siteAt(kernel, object.location)};
    adviseOnOperand(fault.access);
  }

  void operator()(const interpreter::BadIndex &fault) {
    const auto length = static_cast<int64_t>(fault.length);
    if (const ir::Instruction &check = kernel[fault.check.instruction]; check.has<ir::ImageAxis>())
      return setProblem(
          result::BadCoordinate{fault.array ? kernel.objects[fault.array->object].name : "",
                                check.as<ir::ImageAxis>().axis, fault.index, length},
          fault.check);
    setProblem(result::BadIndex{fault.index, length}, fault.check);
    if (fault.array) {
      const std::string array =
          ir::nameArray(kernel, fault.array->object, fault.array->offset, fault.length);
      finding.element = {formatv("{0}[{1}]", array, fault.index), array, fault.index, length};
    }
    adviseOnOperand(fault.check);
  }

  void operator()(const interpreter::Overflow &fault) {
    setProblem(result::Overflow{kernel[fault.check.instruction].as<ir::ExactOperation>(),
                                fault.left, fault.right},
               fault.check);
  }

  void operator()(const interpreter::Misaligned &fault) {
    const auto &[object, offset, alignment, y, z] = fault.place;
    setProblem(result::Misaligned{kernel.objects[object].name, offset, alignment}, fault.check);
  }

  void operator()(const interpreter::FailedAssertion &fault) {
    setProblem(result::FailedAssertion{kernel[fault.assertion.instruction].as<ir::Text>().value},
               fault.assertion);
    adviseOnOperand(fault.assertion);
    if (marksUnsupportedInstance(facts, fault.assertion.instruction))
      finding.advice = {result::NeedsUnsupportedInstance()};
  }

  void operator()(const interpreter::BadOperand &fault) {
    setProblem(result::BadOperand{fault.rule, static_cast<int64_t>(fault.operand)}, fault.check);
  }

  void operator()(const interpreter::AsyncMisuse &fault) {
    const auto *copy = std::get_if<ir::AsyncCopyKind>(&kernel[fault.step.instruction].detail);
    setProblem(result::AsyncMisuse{fault.cause, copy != nullptr &&
                                                    copy->completion == ir::Completion::BulkGroup},
               fault.step);
  }

  void operator()(const interpreter::UndefinedUse &fault) {
    setProblem(result::UndefinedUse{fault.cause, fault.sink, fault.lane}, fault.source);
    if (fault.place)
      finding.element = elementAt(kernel, *fault.place);
    else if (const auto *name = std::get_if<ir::Text>(&kernel[fault.source.instruction].detail))
      finding.element = {name->value};
    result::Site &use = finding.related.emplace_back(siteAt(kernel, fault.useLocation));
    use.step = addThread(fault.use).step;
    if (fault.sink == result::Sink::Branch)
      use.step->operation = Operation::Branch;
  }

  void operator()(const interpreter::BadCoverage &fault) {
    finding.problem = result::BadCoverage{.isMissed = fault.writes.empty()};
    finding.primary = siteAt(kernel, *kernel.objects[fault.place.object].covers);
    finding.element = elementAt(kernel, fault.place);
    for (const Step &write : fault.writes)
      finding.related.push_back(addThread(write));
    for (const ir::Block &block : kernel.blocks)
      for (const ir::ValueId id : block.instructions)
        if (fault.writes.empty() && kernel[id].opcode == Opcode::Store &&
            llvm::is_contained(facts.pointsTo.targets(kernel[id].operands[0]),
                               fault.place.object) &&
            (finding.related.empty() || finding.related.back().position != kernel.positionOf(id)))
          finding.related.push_back(siteAt(kernel, kernel[id].location));
  }

private:
  static result::Divergence::Group groupAt(const ir::Instruction &call, uint32_t members) {
    const bool isCopyOfTile = call.opcode == Opcode::AsyncCopy && members != 0;
    return {isCopyOfTile ? ir::GroupKind::Tile : groupOf(call), members};
  }

  void setProblem(result::Problem problem, const Step &primary) {
    finding.problem = std::move(problem);
    finding.primary = addThread(primary);
  }

  /// Adds the step's thread to the witness, and returns the site at which it takes that step.
  result::Site addThread(const Step &step) {
    std::vector<result::WitnessThread> &threads = finding.witness->threads;
    result::Site site = siteAt(kernel, kernel[step.instruction].location);
    site.step = {threads.size(), operationOf(kernel[step.instruction]), step.writes};
    threads.push_back(threadOf(kernel, step));
    return site;
  }

  /// The first operand is the address, index or condition that is at fault.
  void adviseOnOperand(const Step &step) {
    const ir::ValueId operand = kernel[step.instruction].operands.front();
    if (auto data = adviseOnData(facts, operand))
      finding.advice = {std::move(*data)};
    else if (auto arguments = adviseOnArguments(facts, query, operand))
      finding.advice = {std::move(*arguments)};
  }

  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const query::Query &query;
  const interpreter::Scenario &scenario;
  result::Finding &finding;
};

} // namespace

result::Site siteAt(const ir::Kernel &kernel, ir::LocationId id) {
  const ir::Location *location = &kernel.locations[id];
  result::Site site{location->position};
  for (; location->caller; location = &kernel.locations[*location->caller])
    site.calls.push_back({location->function, kernel.locations[*location->caller].position});
  return site;
}

result::Finding findingOf(const analysis::Facts &facts, const query::Query &query,
                          const interpreter::Scenario &scenario, const interpreter::Fault &fault) {
  const FaultSite site = siteOf(fault);
  result::Finding finding{.kind = site.check,
                          .severity = result::Severity::Error,
                          .witness = witnessOf(facts, scenario)};
  std::visit(FindingBuilder(facts, query, scenario, finding), fault);
  if (auto doubt = adviseOnTables(WitnessVariations(facts, query, scenario, fault)))
    finding.advice = {std::move(*doubt)};

  result::Origin origin{{finding.primary.position}};
  // Whether an element is missed or written twice, and by which stores, varies with the run.
  if (!std::holds_alternative<interpreter::BadCoverage>(fault))
    for (const ir::ValueId instruction : site.instructions)
      for (std::optional<ir::LocationId> id = facts.kernel[instruction].location; id;
           id = facts.kernel.locations[*id].caller)
        origin.positions.push_back(facts.kernel.locations[*id].position);
  finding.origins = {origin};
  return finding;
}

} // namespace gpuproof::verify
