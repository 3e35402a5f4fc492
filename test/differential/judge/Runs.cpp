// The variants of a kernel that are run, and words for what a run shows.
#include "test/differential/judge/Runs.h"

#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

namespace gpuproof::differential {
namespace {

using llvm::formatv;

/// The joint buffer has no bounds if either had none.
void merge(ir::Kernel &kernel, ir::ObjectId into, ir::ObjectId from) {
  const auto isExtent = [&](ir::ValueId id, ir::ObjectId object) {
    return kernel[id].opcode == ir::Opcode::Extent &&
           kernel[id].as<ir::ExtentOf>().object == object;
  };
  const bool areBounded = llvm::all_of(std::array{into, from}, [&](ir::ObjectId object) {
    return std::ranges::any_of(kernel.values.ids(),
                               [&](ir::ValueId id) { return isExtent(id, object); });
  });
  for (ir::Block &block : kernel.blocks)
    llvm::erase_if(block.instructions, [&](ir::ValueId id) {
      return !areBounded && (isExtent(id, into) || isExtent(id, from));
    });
  for (const ir::ValueId id : kernel.values.ids())
    if (kernel[id].detail == ir::Detail(from))
      kernel.values[id].detail = into;
    else if (isExtent(id, from))
      std::get<ir::ExtentOf>(kernel.values[id].detail).object = into;
  for (auto &[first, second] : kernel.aliases) {
    first = first == from ? into : first;
    second = second == from ? into : second;
  }
  kernel.objects[into].covers = kernel.objects[from].covers = std::nullopt;
}

std::string nameOf(const interpreter::Triple &ids) {
  return formatv("({0},{1},{2})", ids[0], ids[1], ids[2]);
}

struct Parts {
  ir::Check check;
  const char *name;
  std::vector<interpreter::Step> steps;
};

struct PartsFinder {
  Parts operator()(const interpreter::Race &fault) const {
    return {ir::Check::Race, "race", {fault.first, fault.second}};
  }
  Parts operator()(const interpreter::Divergence &fault) const {
    return {ir::Check::Divergence,
            "divergence",
            {fault.arrived, fault.otherStep.value_or(
                                interpreter::Step{fault.arrived.instruction, fault.other, {}})}};
  }
  Parts operator()(const interpreter::Deadlock &fault) const {
    return {ir::Check::Divergence, "deadlock", {fault.waiting}};
  }
  Parts operator()(const interpreter::AbsentPeer &fault) const {
    const bool isOutside = fault.cause == interpreter::AbsentPeer::Cause::OutsideCluster;
    return {isOutside ? ir::Check::Bounds : ir::Check::Race, "absent peer", {fault.access}};
  }
  Parts operator()(const interpreter::OutOfBounds &fault) const {
    return {ir::Check::Bounds, "access out of bounds", {fault.access}};
  }
  Parts operator()(const interpreter::BadIndex &fault) const {
    return {ir::Check::Bounds, "index out of bounds", {fault.check}};
  }
  Parts operator()(const interpreter::Overflow &fault) const {
    return {ir::Check::Overflow, "overflow", {fault.check}};
  }
  Parts operator()(const interpreter::Misaligned &fault) const {
    return {ir::Check::Alignment, "misaligned access", {fault.check}};
  }
  Parts operator()(const interpreter::FailedAssertion &fault) const {
    return {ir::Check::Assertion, "failed assertion", {fault.assertion}};
  }
  Parts operator()(const interpreter::BadOperand &fault) const {
    return {ir::checkOf(fault.rule), "illegal operand", {fault.check}};
  }
  Parts operator()(const interpreter::AsyncMisuse &fault) const {
    return {ir::Check::Async, "misused copy, event or mbarrier", {fault.step}};
  }
  Parts operator()(const interpreter::UndefinedUse &fault) const {
    return {ir::Check::Uninitialised, "use of an undefined value", {fault.source, fault.use}};
  }
  Parts operator()(const interpreter::BadCoverage &fault) const {
    return {ir::Check::Coverage, "element not written once", fault.writes};
  }
};

} // namespace

std::vector<ir::Kernel> aliasings(const ir::Kernel &kernel) {
  constexpr size_t MaxPairs = 6;
  std::vector<ir::Kernel> all = {kernel};
  for (size_t pair = 0; pair < std::min(kernel.aliases.size(), MaxPairs); ++pair)
    for (size_t index = 0, count = all.size(); index < count; ++index)
      if (const auto [into, from] = all[index].aliases[pair]; into != from) {
        ir::Kernel merged = all[index];
        merge(merged, into, from);
        all.push_back(std::move(merged));
      }
  return all;
}

ir::Kernel wrapping(ir::Kernel kernel) {
  for (ir::Instruction &instruction : kernel.values)
    if (instruction.has<ir::NoWrap>())
      instruction.detail = {};
  return kernel;
}

ir::Check checkOf(const interpreter::Fault &fault) {
  return std::visit(PartsFinder(), fault).check;
}

std::vector<interpreter::Step> stepsOf(const interpreter::Fault &fault) {
  return std::visit(PartsFinder(), fault).steps;
}

std::string describe(const ir::Kernel &kernel, const interpreter::Fault &fault) {
  const Parts parts = std::visit(PartsFinder(), fault);
  std::string text = parts.name;
  for (const interpreter::Step &step : parts.steps)
    text +=
        formatv(", line {0} in thread {1} of block {2}", kernel.positionOf(step.instruction).line,
                nameOf(step.thread.thread), nameOf(step.thread.block));
  return text;
}

std::string describe(const ir::Kernel &kernel, const interpreter::Scenario &scenario) {
  std::string text =
      formatv("block {0}, grid {1}", nameOf(scenario.blockSize), nameOf(scenario.gridSize));
  if (scenario.clusterSize != interpreter::Triple{1, 1, 1})
    text += ", cluster " + nameOf(scenario.clusterSize);
  if (scenario.subGroupSize != ir::WarpLanes)
    text += formatv(", sub-groups of {0}", scenario.subGroupSize);
  for (auto [parameter, bits] : llvm::zip_equal(kernel.parameters, scenario.arguments))
    text += ", " + parameter.name + " = " +
            (parameter.kind == ir::SourceType::Kind::Signed
                 ? std::to_string(llvm::SignExtend64(bits, parameter.width))
                 : std::to_string(bits));
  return text + formatv(", {0}{1}{2}", report::describeFill(scenario.fill),
                        scenario.cells.empty() ? "" : " with some elements changed",
                        scenario.interleaves ? ", threads interleaved" : "")
                    .str();
}

} // namespace gpuproof::differential
