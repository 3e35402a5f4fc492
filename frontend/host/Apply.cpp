// Chooses the launches to verify, given what the user stated.
#include "frontend/host/Apply.h"

#include "frontend/host/Cases.h"
#include "frontend/host/Specification.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::frontend::host {
namespace {

/// Why the device would refuse the launch. Empty if it need not.
std::string refusalOf(const Plan &plan, const ir::Kernel &kernel) {
  const ir::Target &target = kernel.target;
  uint64_t threads = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint64_t block = plan.block.value_or(ir::Shape())[axis].value_or(1);
    const uint64_t grid = plan.grid.value_or(ir::Shape())[axis].value_or(1);
    if (block > target.maxBlock[axis])
      return llvm::formatv("a block has {0} threads along {1}, where {2} are allowed", block,
                           "xyz"[axis], target.maxBlock[axis]);
    if (grid > target.maxGrid[axis])
      return llvm::formatv("the grid has {0} blocks along {1}, where {2} are allowed", grid,
                           "xyz"[axis], target.maxGrid[axis]);
    threads *= block;
  }
  const uint64_t allowed =
      std::min<uint64_t>(target.maxBlockThreads, kernel.maxBlockThreads.value_or(UINT_MAX));
  if (threads > allowed)
    return llvm::formatv("a block has {0} threads, where {1} are allowed", threads, allowed);
  return {};
}

bool isEmpty(const Plan &plan) {
  return llvm::any_of(std::array{plan.block, plan.grid}, [](const std::optional<ir::Shape> &shape) {
    return shape && llvm::is_contained(*shape, 0U);
  });
}

/// Whether the user's sizes are the host's, or pin down what the host leaves open.
bool refines(const ir::Shape &given, const ir::Shape &read) {
  return llvm::all_of(llvm::zip(given, read), [](const auto &sizes) {
    return !std::get<1>(sizes) || std::get<0>(sizes) == std::get<1>(sizes);
  });
}

/// The arguments and buffers that go with the host's sizes need not go with other ones.
void yieldToUser(Plan &plan, const std::optional<ir::Shape> &block,
                 const std::optional<ir::Shape> &grid) {
  if ((block && !refines(*block, plan.block.value_or(ir::Shape()))) ||
      (grid && !refines(*grid, plan.grid.value_or(ir::Shape()))))
    plan = {plan.block, plan.grid, plan.cluster};
  if (block)
    plan.block.reset();
  if (grid)
    plan.grid.reset();
}

/// The verifier takes no launch with 2^31 threads along an axis, but can cover all the smaller
/// ones. Returns whether the launch was such a one.
bool openHugeGrid(Plan &plan, const ir::Shape &block) {
  for (size_t axis = 0; plan.grid && axis < 3; ++axis)
    if ((*plan.grid)[axis].value_or(1) * block[axis].value_or(1) > INT32_MAX) {
      plan = {plan.block, std::nullopt, plan.cluster};
      return true;
    }
  return false;
}

/// Empty if nothing that was read applies.
std::vector<query::LaunchSpec> launchesOf(const ir::Kernel &kernel, HostCode &host,
                                          const KernelLaunches &found, const Options &options,
                                          std::vector<Diagnostic> &warnings) {
  const query::LaunchSizes stated = statedSizes(kernel, options.launch);
  const std::optional<ir::Shape> &block = stated.block;
  const std::optional<ir::Shape> grid = stated.globalSize ? ir::Shape() : stated.grid;
  // Who writes `block=any` asks about all launches.
  if (found.launches.empty() || (block && llvm::is_contained(*block, std::nullopt)))
    return {};

  const KernelUse use(kernel);
  std::vector<PlacedPlan> plans;
  for (const Launch &whole : found.launches)
    for (const Launch &launch : casesOf(host.terms, whole)) {
      Plan plan = planOf(host, launch, kernel, use);
      yieldToUser(plan, block, grid);
      if (const std::string refusal = refusalOf(plan, kernel); !refusal.empty()) {
        warnings.push_back(
            {launch.position, "this launch of '" + kernel.name + "' runs nothing: " + refusal});
      } else if (!isEmpty(plan)) {
        if (openHugeGrid(plan, block.value_or(plan.block.value_or(ir::Shape()))))
          warnings.push_back({launch.position, "this launch of '" + kernel.name +
                                                   "' has 2^31 threads or more along an axis: "
                                                   "only smaller grids are verified"});
        plans.push_back({std::move(plan), {launch.position}});
      }
    }

  std::vector<query::LaunchSpec> specs;
  for (const PlacedPlan &placed : condense(host.terms, std::move(plans)))
    specs.push_back(specOf(placed, kernel, host.terms));
  return specs;
}

} // namespace

void applyLaunches(HostCode &host, const Options &options, Translation &translation) {
  for (auto [kernel, found, known] :
       llvm::zip(translation.kernels, host.kernels, translation.launches)) {
    known.specs = launchesOf(kernel, host, found, options, translation.warnings);
    known.hasOthers = found.hasOthers || (known.specs.empty() && !found.launches.empty());
  }
}

} // namespace gpuproof::frontend::host
