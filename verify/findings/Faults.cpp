#include "verify/findings/Faults.h"

#include "ir/Element.h"
#include "verify/Inputs.h"
#include "verify/findings/Advice.h"
#include "verify/findings/Misuses.h"
#include "verify/findings/RaceWindow.h"
#include "verify/findings/Stalls.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using interpreter::Step;
using llvm::formatv;

/// The element of the innermost array that holds `place`, as far as arrays nest directly.
Element elementAt(const ir::Kernel &kernel, const interpreter::Place &place,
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

std::string has(int64_t count, llvm::StringRef unit) {
  return formatv("has {0} {1}{2}", count, unit, count == 1 ? "" : "s");
}

class FaultDescriber : Narrator {
public:
  using Narrator::Narrator;

  Finding operator()(const interpreter::Race &race) {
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
    finding.help = raceHelp(*this, race);
    return finding;
  }

  Finding operator()(const interpreter::Divergence &fault) {
    return describeDivergence(*this, fault);
  }
  Finding operator()(const interpreter::Deadlock &fault) { return describeDeadlock(*this, fault); }

  Finding operator()(const interpreter::AbsentPeer &fault) {
    using Cause = interpreter::AbsentPeer::Cause;
    showsBlocks = true;
    const Element element = elementAt(kernel, fault.place);
    const Triple &cluster = scenario.clusterSize;
    const bool isEarly = fault.cause == Cause::NotStarted;
    const bool isOutside = fault.cause == Cause::OutsideCluster;
    const std::string owner =
        isOutside ? "a block outside the cluster, which " +
                        has(static_cast<int64_t>(cluster[0] * cluster[1] * cluster[2]), "block")
                  : "block " + nameOf(fault.owner) + ", which may " +
                        (isEarly ? "not have started" : "have exited");
    Finding finding = error(isOutside ? ir::Check::Bounds : ir::Check::Race,
                            formatv("'{0}' is accessed in {1}", element.name, owner), fault.access,
                            access(fault.access));
    finding.element = element;
    finding.help = isOutside ? "a rank must be less than cluster.num_blocks()"
                   : isEarly ? "a block's shared memory is there only while it runs: call "
                               "cluster.sync() before the first access to a peer"
                             : "a block's shared memory is there only while it runs: call "
                               "cluster.sync() after the last access to a peer";
    return finding;
  }

  Finding operator()(const interpreter::OutOfBounds &fault) {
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
    finding.help = inputHelp(fault.access);
    return finding;
  }

  Finding operator()(const interpreter::BadIndex &fault) {
    if (kernel[fault.check.instruction].has<ir::ImageAxis>())
      return describePixel(fault);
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
    finding.help = inputHelp(fault.check);
    return finding;
  }

  Finding operator()(const interpreter::FailedAssertion &fault) {
    const std::string &text = kernel[fault.assertion.instruction].as<ir::Text>().value;
    Finding finding =
        error(ir::Check::Assertion,
              text.empty() ? "this assertion can fail" : "assertion '" + text + "' can fail",
              fault.assertion, "false in " + name(fault.assertion.thread));
    finding.help = inputHelp(fault.assertion);
    return finding;
  }

  Finding operator()(const interpreter::BadOperand &fault) { return describeOperand(*this, fault); }
  Finding operator()(const interpreter::AsyncMisuse &fault) { return describeMisuse(*this, fault); }

  Finding operator()(const interpreter::BadCoverage &fault) {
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
  Finding describePixel(const interpreter::BadIndex &fault) const {
    const char axis = "xyz"[kernel[fault.check.instruction].as<ir::ImageAxis>().axis];
    const std::string image =
        fault.array ? "the image '" + kernel.objects[fault.array->object].name + "'" : "its image";
    Finding finding = error(
        ir::Check::Bounds,
        fault.index < 0
            ? formatv("{0} = {1} lies before the start of {2}", axis, fault.index, image).str()
            : formatv("{0} = {1} lies outside {2}, if that {3} along {0}", axis, fault.index, image,
                      has(static_cast<int64_t>(fault.length), "pixel"))
                  .str(),
        fault.check, "accessed here by " + name(fault.check.thread));
    finding.help =
        "with no sampler, each coordinate must lie between 0 and the image's size less 1";
    return finding;
  }

  Sentence inputHelp(const Step &step) const {
    const ir::ValueId culprit = kernel[step.instruction].operands.front();
    return dataHelp(facts, culprit).value_or(argumentHelp(facts, query, culprit).value_or(""));
  }
};

} // namespace

Remark remarkAt(const ir::Kernel &kernel, ir::LocationId id, std::string message) {
  const ir::Location *location = &kernel.locations[id];
  Remark remark{location->position, std::move(message)};
  for (; location->caller; location = &kernel.locations[*location->caller])
    remark.calls.push_back({location->function, kernel.locations[*location->caller].position});
  return remark;
}

Finding describeFault(const analysis::Facts &facts, const query::Query &query,
                      const Evidence &evidence) {
  Finding finding = std::visit(FaultDescriber(facts, query, evidence.scenario), evidence.fault);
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

bool shareCause(const analysis::Facts &facts, const interpreter::Fault &a,
                const interpreter::Fault &b) {
  auto placesOf = [&](const interpreter::Fault &fault) {
    llvm::SmallVector<ir::ValueId, 2> pair = siteOf(fault).instructions;
    return std::minmax({facts.kernel[pair.front()].location, facts.kernel[pair.back()].location});
  };
  if (!std::holds_alternative<interpreter::Race>(a) ||
      !std::holds_alternative<interpreter::Race>(b))
    return false;
  if (placesOf(a) == placesOf(b))
    return true;
  auto gapIn = [&](const interpreter::Fault &fault) -> std::optional<Gap> {
    const auto *race = &std::get<interpreter::Race>(fault);
    if (race->first.thread.block != race->second.thread.block ||
        race->cause >= interpreter::Race::Cause::NoProxyFence ||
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
