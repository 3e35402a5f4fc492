#include "verify/findings/Assumptions.h"

#include "analysis/Relevance.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using llvm::formatv;

/// Such as "'a', 'b' and 'c'".
std::string listNames(const ir::Kernel &kernel, llvm::ArrayRef<ir::ObjectId> objects) {
  std::string text;
  for (auto [index, object] : llvm::enumerate(objects))
    text += (index == 0                    ? "'"
             : index + 1 == objects.size() ? " and '"
                                           : ", '") +
            kernel.objects[object].name + "'";
  return text;
}

/// OpenCL leaves the largest work-group to the device, and from 2.0 on lets the last be smaller.
std::optional<std::string> assumeOfGroups(const ir::Kernel &kernel,
                                          const query::LaunchSizes &sizes) {
  using enum ir::LaunchValue;
  const bool seesGroups = llvm::any_of(kernel.values, [](const ir::Instruction &each) {
    if (each.has<ir::LaunchQuery>())
      return llvm::is_contained({ThreadId, BlockId, BlockSize, GridSize},
                                each.as<ir::LaunchQuery>().value);
    return llvm::is_contained({Opcode::Barrier, Opcode::Collective, Opcode::WorkGroupCopy},
                              each.opcode);
  });
  if (kernel.language != ir::Language::OpenCL || !seesGroups)
    return std::nullopt;
  const auto isFixed = [](const std::optional<ir::Shape> &shape) {
    return shape && !llvm::is_contained(*shape, std::nullopt);
  };
  const bool hasFixedGrid = isFixed(sizes.grid) || isFixed(sizes.globalSize);
  if (!isFixed(sizes.block))
    return "all work-groups have the same size, of at most 1024 work-items";
  return hasFixedGrid ? std::nullopt : std::optional("all work-groups have the same size");
}

/// Before OpenCL 3.1, "inclusive scope" also asks that two scopes be equal.
std::vector<ir::ObjectId> findMixedScopes(const ir::Kernel &kernel,
                                          const analysis::PointsTo &pointsTo) {
  std::map<ir::ObjectId, std::set<ir::Scope>> scopes;
  for (const ir::Instruction &each : kernel.values)
    if (each.has<ir::AtomicAccess>() && kernel.language == ir::Language::OpenCL)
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
bool leansOnEqualFusing(const ir::Kernel &kernel, const analysis::PointsTo &pointsTo) {
  using enum ir::MathFunction;
  const auto is = [&](ir::ValueId id, ir::MathFunction function) {
    return kernel[id].detail == ir::Detail(function);
  };
  const analysis::Relevance isRelevant(kernel, pointsTo);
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

std::vector<Sentence> listAssumptions(const ir::Kernel &kernel, const query::Query &query,
                                      const UsedAssumptions &usedAssumptions) {
  std::vector<Sentence> sentences;
  auto add = [&](const Sentence &sentence) {
    if (!llvm::is_contained(sentences, sentence))
      sentences.push_back(sentence);
  };

  std::vector<std::string> hostFacts;
  analysis::PointsTo pointsTo(kernel);
  analysis::ObjectSet used(kernel.objects.size());
  analysis::ObjectSet sized(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions) {
      const ir::Instruction &instruction = kernel[id];
      if (const auto *fact = std::get_if<ir::Precondition>(&instruction.detail);
          fact != nullptr && isFromCaller(fact->origin))
        hostFacts.push_back(fact->text);
      else if (fact != nullptr)
        add("requires " + fact->text);
      else if (instruction.opcode == Opcode::Assume)
        add({instruction.as<ir::Text>().value + " on line ", kernel.positionOf(id)});
      else if (groupOf(instruction) == ir::GroupKind::Grid)
        add("the launch is cooperative");
      else if (instruction.opcode == Opcode::Address)
        used.set(indexOf(instruction.as<ir::ObjectId>()));
      else if (instruction.opcode == Opcode::Extent)
        sized.set(indexOf(instruction.as<ir::ExtentOf>().object));
    }

  if (!hostFacts.empty())
    sentences.insert(sentences.begin(), "as in the host code: " + llvm::join(hostFacts, "; "));

  std::vector<ir::ObjectId> arguments;
  std::vector<ir::ObjectId> withExtent;
  std::vector<ir::ObjectId> unbounded;
  bool writesArgument = false;
  for (unsigned index : used.set_bits()) {
    ir::ObjectId id{index};
    const ir::Object &object = kernel.objects[id];
    if (object.isArgument && object.space != ir::Space::Shared) {
      arguments.push_back(id);
      writesArgument |= pointsTo.written().test(index);
    }
    if (!object.bytes && object.space != ir::Space::Image)
      (sized.test(index) ? withExtent : unbounded).push_back(id);
    if (object.distinct)
      add("the elements of '" + object.name + "' all differ");
    if (object.sorted)
      add("the elements of '" + object.name + "' never decrease");
    if (object.noWrap)
      add("the arithmetic of branches and of indices into '" + object.name + "' does not wrap");
  }
  if (arguments.size() > 1 && writesArgument)
    add(listNames(kernel, arguments) + " do not overlap" +
        (kernel.aliases.empty() ? "" : ", unless `alias` lets two be the same"));
  if (!query.checks.has(ir::Check::Bounds)) {
    add("every access stays within its object, which was not checked");
  } else {
    if (!withExtent.empty())
      add(listNames(kernel, withExtent) + (withExtent.size() == 1 ? " has its" : " have their") +
          " stated extent");
    if (!unbounded.empty())
      add(listNames(kernel, unbounded) + (unbounded.size() == 1 ? " is" : " are") +
          " large enough: no `extent` is given");
  }

  if (query.launch.hasDefaultAxes)
    add("launch dimensions that are not given and that the kernel never reads have size 1");
  if (const std::optional<std::string> sentence = assumeOfGroups(kernel, query.launch.sizes))
    add(*sentence);
  if (const std::vector<ir::ObjectId> mixed = findMixedScopes(kernel, pointsTo); !mixed.empty())
    add("the atomics on " + listNames(kernel, mixed) +
        " are atomic towards each other although their scopes differ, as from OpenCL 3.1 on");
  if (leansOnEqualFusing(kernel, pointsTo))
    add("float expressions that are written alike are rounded alike, fused or not");
  if (usedAssumptions.noWrap.contains(ir::NoWrap::Signed))
    add("loop counters, and signed arithmetic on the way to an address or a branch, do not "
        "overflow");
  if (usedAssumptions.noWrap.contains(ir::NoWrap::Counter))
    add("loop counters that count up do not wrap");
  for (ir::ObjectId counter : usedAssumptions.atomicCounters)
    add("the atomic additions to '" + kernel.objects[counter].name +
        "' do not take it all the way round");
  if (usedAssumptions.termination)
    add("every loop ends");
  if (usedAssumptions.phasesEnd)
    add("no wait at a named barrier or mbarrier lasts for ever, which was checked only for two "
        "threads that wait for each other and for a missing arrival");
  if (query.checks.warpSize)
    add(formatv("the {0} threads of a warp run in lock step", *query.checks.warpSize).str());
  if (query.checks.onlyWithinBlocks)
    add("different blocks do not race, which was not checked");
  for (auto [index, allowance] : llvm::enumerate(kernel.suppressions))
    if (usedAssumptions.suppressions.contains(index))
      add({"what line ", allowance.directive, " allows is harmless: " + allowance.reason});
  llvm::for_each(kernel.assumptions, add);
  return sentences;
}

} // namespace gpuproof::verify
