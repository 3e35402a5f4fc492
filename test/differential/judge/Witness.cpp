// Makes a run from what a finding tells the user.
#include "ir/Element.h"
#include "ir/Evaluate.h"
#include "query/Specialize.h"
#include "test/differential/judge/Runs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace gpuproof::differential {
namespace {

using Kind = ir::SourceType::Kind;

/// A short run goes first, since in a long one a block that never ends may use up the memory.
constexpr std::array<uint64_t, 2> StepLimits = {2'000'000, 100'000'000};
constexpr uint64_t MaxBlocksRunWhole = 8;
constexpr size_t MaxOrders = 70;

uint64_t bitsOf(const result::Number &number, unsigned width) {
  return std::visit(
      [&]<typename T>(T value) -> uint64_t {
        if constexpr (std::is_same_v<T, double>)
          return ir::encodeFloat(value, width);
        else if constexpr (std::is_null_pointer_v<T>)
          return 0;
        else
          return static_cast<uint64_t>(value) & llvm::maxUIntN(width);
      },
      number);
}

/// Follows subscripts and members, as in `[2].x`, down to a scalar of the object.
std::optional<interpreter::Cell> follow(const ir::Kernel &kernel, ir::ObjectId object,
                                        llvm::StringRef path) {
  const ir::SourceType *type = &kernel.types[kernel.objects[object].type];
  int64_t offset = 0;
  while (type->kind == Kind::Array || type->kind == Kind::Record) {
    if (type->kind == Kind::Array) {
      int64_t index = 0;
      if (!path.consume_front("[") || path.consumeInteger(10, index) || !path.consume_front("]"))
        return std::nullopt;
      type = &kernel.types[type->element];
      offset += index * static_cast<int64_t>(type->bytes);
      continue;
    }
    const llvm::StringRef member = path.take_front(path.find_first_of(".[", 1));
    auto field =
        llvm::find_if(type->fields, [&](const auto &each) { return "." + each.name == member; });
    if (field != type->fields.end())
      path = path.drop_front(member.size());
    else
      field = llvm::find_if(type->fields, [](const auto &each) { return each.name.empty(); });
    if (field == type->fields.end())
      return std::nullopt;
    offset += static_cast<int64_t>(field->offset);
    type = &kernel.types[field->type];
  }
  if (!path.empty())
    return std::nullopt;
  return interpreter::Cell{object, offset, static_cast<unsigned>(type->bytes), 0};
}

interpreter::Scenario scenarioOf(const ir::Kernel &kernel, const result::Witness &witness) {
  interpreter::Scenario scenario{witness.block, witness.grid, witness.globalOffset};
  scenario.clusterSize = witness.cluster.value_or(scenario.clusterSize);
  scenario.subGroupSize = witness.subGroupSize.value_or(scenario.subGroupSize);
  scenario.arguments = ir::Table<ir::ParameterId, uint64_t>(kernel.parameters.size());
  for (const auto &[name, value] : witness.arguments) {
    for (const ir::ParameterId id : kernel.parameters.ids())
      if (kernel.parameters[id].name == name)
        scenario.arguments[id] = bitsOf(value, kernel.parameters[id].width);
    for (const ir::ObjectId id : kernel.objects.ids())
      if (kernel.objects[id].name == name && std::holds_alternative<std::nullptr_t>(value))
        scenario.nullArguments.push_back(id);
  }
  for (const auto &[name, value] : witness.memory)
    for (const ir::ObjectId id : kernel.objects.ids())
      if (llvm::StringRef path = name; path.consume_front(kernel.objects[id].name))
        if (std::optional<interpreter::Cell> cell =
                follow(kernel, id, path == "[*]" ? "[0]" : path)) {
          cell->value = bitsOf(value, 8 * cell->bytes);
          if (path == "[*]")
            scenario.uniform.push_back({id, cell->bytes, cell->value});
          else
            scenario.cells.push_back(*cell);
        }
  scenario.fill = witness.otherInput.value_or(scenario.fill);
  for (const result::WitnessThread &thread : witness.threads)
    scenario.focus.push_back({thread.block, thread.thread});
  return scenario;
}

bool isReported(const ir::Kernel &kernel, const interpreter::Fault &fault,
                const result::Finding &finding) {
  if (finding.kind != result::FindingKind(checkOf(fault)))
    return false;
  return checkOf(fault) == ir::Check::Coverage ||
         llvm::any_of(stepsOf(fault), [&](const interpreter::Step &step) {
           return kernel.positionOf(step.instruction) == finding.primary.position;
         });
}

} // namespace

bool reproduces(query::Query asked, const result::Finding &finding) {
  if (!finding.witness)
    return false;
  asked.isInstrumented = llvm::is_contained<result::FindingKind>(
      {ir::Check::Overflow, ir::Check::Alignment}, finding.kind);
  // Some of these bound arguments, and a witness need not keep to that.
  llvm::erase_if(asked.assumptions, [](const query::Assumption &each) {
    return std::holds_alternative<query::NoOverflow>(each.claim);
  });
  const ir::Kernel kernel = specialize(asked);
  interpreter::Scenario scenario = scenarioOf(kernel, *finding.witness);
  Random unused(0);
  if (!Scenarios(kernel, asked, unused, false).allows(scenario))
    return false;
  interpreter::Options run{.warpSize = asked.checks.warpSize,
                           .strict = asked.checks.strict,
                           .isWanted = [&](const interpreter::Fault &fault) {
                             return isReported(kernel, fault, finding);
                           }};
  // No buffer has anything before its start.
  for (const ir::ObjectId id : kernel.objects.ids())
    if (finding.kind == result::FindingKind(ir::Check::Bounds) && kernel.objects[id].isArgument &&
        kernel.objects[id].space != ir::Space::Image)
      run.allocations.push_back({id});

  // A witness leaves open which pointers are the same, and how its threads take turns.
  const std::vector<interpreter::ThreadName> named = scenario.focus;
  std::vector<std::vector<interpreter::ThreadName>> orders = {
      named, {named.rbegin(), named.rend()}, named};
  for (interpreter::ThreadName &name : orders.back())
    name.thread = {};
  // After a race, a fault may need a third thread to run between the two.
  for (uint64_t z = 0; z < scenario.blockSize[2]; ++z)
    for (uint64_t y = 0; y < scenario.blockSize[1]; ++y)
      for (uint64_t x = 0; x < scenario.blockSize[0]; ++x)
        if (named.size() == 2 && orders.size() < MaxOrders)
          orders.push_back({named[0], {named[0].block, {x, y, z}}, named[1]});
  // It may also need the other blocks, as to draw the last ticket.
  if (const auto &[x, y, z] = scenario.gridSize; x * y * z <= MaxBlocksRunWhole)
    orders.emplace_back();
  const auto shows = [&](const ir::Kernel &variant) {
    for (const std::vector<interpreter::ThreadName> &order : orders)
      for (unsigned dimensions = 1; dimensions <= (asked.launch.sizes.dimensions ? 1U : 3U);
           ++dimensions) {
        scenario.focus = order;
        scenario.dimensions = asked.launch.sizes.dimensions.value_or(dimensions);
        if (llvm::any_of(interpreter::run(variant, scenario, run).faults, run.isWanted))
          return true;
      }
    return false;
  };
  const std::vector<ir::Kernel> variants = aliasings(wrapping(kernel));
  for (const uint64_t steps : StepLimits)
    for (const bool interleaves : {false, true}) {
      run.steps = steps;
      scenario.interleaves = interleaves;
      if (llvm::any_of(variants, shows))
        return true;
    }
  return false;
}

} // namespace gpuproof::differential
