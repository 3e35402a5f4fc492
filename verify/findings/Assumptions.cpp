#include "verify/findings/Assumptions.h"

#include "analysis/BackwardSlice.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using result::Assumption;

/// OpenCL leaves the largest work-group to the device, and from 2.0 on lets the last be smaller.
std::optional<Assumption::Kind> assumeOfGroups(const ir::Kernel &kernel,
                                               const query::LaunchSizes &sizes) {
  using enum ir::LaunchValue;
  const bool seesGroups = llvm::any_of(kernel.values, [](const ir::Instruction &each) {
    if (each.has<ir::LaunchQuery>())
      return llvm::is_contained({ThreadId, BlockId, BlockSize, GridSize},
                                each.as<ir::LaunchQuery>().value);
    return llvm::is_contained({Opcode::Barrier, Opcode::Collective, Opcode::WorkGroupCopy},
                              each.opcode);
  });
  if (kernel.target.language != ir::Language::OpenCL || !seesGroups)
    return std::nullopt;
  const auto isFixed = [](const std::optional<ir::Shape> &shape) {
    return shape && !llvm::is_contained(*shape, std::nullopt);
  };
  const bool hasFixedGrid = isFixed(sizes.grid) || isFixed(sizes.globalSize);
  if (!isFixed(sizes.block))
    return Assumption::Kind::UniformBoundedGroups;
  return hasFixedGrid ? std::nullopt : std::optional(Assumption::Kind::UniformGroups);
}

/// Before OpenCL 3.1, "inclusive scope" also asks that two scopes be equal.
std::vector<ir::ObjectId> findMixedScopes(const ir::Kernel &kernel,
                                          const analysis::PointsTo &pointsTo) {
  std::map<ir::ObjectId, std::set<ir::Scope>> scopes;
  for (const ir::Instruction &each : kernel.values)
    if (each.has<ir::AtomicAccess>() && kernel.target.language == ir::Language::OpenCL)
      for (const ir::ObjectId object : pointsTo.targets(each.operands[0]))
        scopes[object].insert(each.as<ir::AtomicAccess>().scope);
  std::vector<ir::ObjectId> mixed;
  for (const auto &[object, used] : scopes)
    if (used.size() > 1)
      mixed.push_back(object);
  return mixed;
}

/// The prover takes equal operands to give equal results, wherever they are computed. A compiler
/// may fuse a product with its sum in one place and not in another.
bool reliesOnEqualRounding(const ir::Kernel &kernel, const analysis::PointsTo &pointsTo) {
  using enum ir::MathFunction;
  const auto is = [&](ir::ValueId id, ir::MathFunction function) {
    return kernel[id].detail == ir::Detail(function);
  };
  const analysis::BackwardSlice isRelevant(kernel, pointsTo);
  std::set<ir::LocationId> places;
  for (const ir::ValueId id : kernel.values.ids())
    if (isRelevant(id) &&
        (is(id, MulAdd) || ((is(id, Add) || is(id, Sub)) &&
                            llvm::any_of(kernel[id].operands,
                                         [&](ir::ValueId operand) { return is(operand, Mul); }))))
      places.insert(kernel[id].location);
  return places.size() > 1;
}

} // namespace

std::vector<Assumption> listAssumptions(const ir::Kernel &kernel, const query::Query &query,
                                        const UsedAssumptions &usedAssumptions) {
  using enum Assumption::Kind;
  std::vector<Assumption> assumptions;
  const auto add = [&](const Assumption &assumption) {
    if (!llvm::is_contained(assumptions, assumption))
      assumptions.push_back(assumption);
  };
  const auto addFor = [&](Assumption::Kind kind, llvm::ArrayRef<ir::ObjectId> objects) {
    auto names = llvm::map_range(objects, [&](ir::ObjectId id) { return kernel.objects[id].name; });
    if (!objects.empty())
      add({kind, {names.begin(), names.end()}});
  };
  const auto lineOf = [](const Position &at) { return Position{at.file, at.line}; };

  std::vector<std::string> hostFacts;
  bool isRecorded = false;
  analysis::PointsTo pointsTo(kernel);
  analysis::ObjectSet used(kernel.objects.size());
  analysis::ObjectSet sized(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions) {
      const ir::Instruction &instruction = kernel[id];
      const auto *fact = std::get_if<ir::Precondition>(&instruction.detail);
      isRecorded |= fact != nullptr && fact->origin == ir::Origin::Recorded;
      if (fact != nullptr && isFromCaller(fact->origin))
        hostFacts.push_back(fact->text);
      else if (fact != nullptr && fact->origin != ir::Origin::Default)
        add({Precondition, {fact->text}});
      else if (instruction.opcode == Opcode::Assume)
        add({Assume, {instruction.as<ir::Text>().value}, lineOf(kernel.positionOf(id))});
      else if (groupOf(instruction) == ir::GroupKind::Grid)
        add({CooperativeLaunch});
      else if (instruction.opcode == Opcode::Address)
        used.set(indexOf(instruction.as<ir::ObjectId>()));
      else if (instruction.has<ir::ExtentOf>())
        sized.set(indexOf(instruction.as<ir::ExtentOf>().object));
    }
  if (!hostFacts.empty())
    assumptions.insert(assumptions.begin(), {isRecorded ? RecordedFacts : HostFacts, hostFacts});

  // The host's extents are among its facts.
  for (const query::Assumption &assumption : query.assumptions)
    if (const auto *extent = std::get_if<query::BufferExtent>(&assumption.claim);
        extent != nullptr && isFromCaller(assumption.origin) && assumption.isPrecondition)
      sized.reset(indexOf(extent->object));

  std::vector<ir::ObjectId> withExtent;
  for (unsigned index : used.set_bits()) {
    ir::ObjectId id{index};
    const ir::Object &object = kernel.objects[id];
    if (sized.test(index))
      withExtent.push_back(id);
    if (object.distinct)
      addFor(object.padding ? DistinctButPadding : Distinct, id);
    if (object.sorted)
      addFor(Sorted, id);
    if (object.noWrap)
      addFor(NoWrap, id);
  }
  if (query.checks.has(ir::Check::Bounds))
    addFor(Extents, withExtent);
  else
    add({BoundsUnchecked});

  if (!kernel.pureFunctions.empty())
    add({Pure, kernel.pureFunctions});
  if (query.launch.hasDefaultAxes)
    add({UnreadAxes});
  if (const std::optional<Assumption::Kind> kind = assumeOfGroups(kernel, query.launch.sizes))
    add({*kind});
  addFor(MixedScopes, findMixedScopes(kernel, pointsTo));
  if (reliesOnEqualRounding(kernel, pointsTo))
    add({EqualRounding});
  for (ir::ObjectId counter : usedAssumptions.atomicCounters)
    addFor(NoAtomicWrap, counter);
  if (usedAssumptions.termination)
    add({Termination});
  if (usedAssumptions.phasesEnd)
    add({NoDeadlock});
  if (query.checks.warpSize)
    add({LockStep, {std::to_string(*query.checks.warpSize)}});
  if (query.checks.onlyWithinBlocks)
    add({BlocksUnchecked});
  for (auto [index, suppression] : llvm::enumerate(kernel.suppressions))
    if (usedAssumptions.suppressions.contains(index))
      add({Allow, {suppression.reason}, lineOf(suppression.directive)});
  for (const std::string &text : kernel.assumptions)
    add({Translation, {text}});
  return assumptions;
}

} // namespace gpuproof::verify
