// Chooses the launches to verify, given what the user stated.
#include "frontend/host/Apply.h"

#include "frontend/host/Cases.h"
#include "frontend/host/LaunchCall.h"
#include "frontend/host/Specification.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::host {
namespace {

using OptionalShape = std::optional<ir::Shape>;

/// Whether the user's sizes are the host's, or pin down what the host leaves open.
bool refines(const OptionalShape &given, const OptionalShape &read) {
  return !given || !read || llvm::all_of(llvm::zip(*given, *read), [](const auto &sizes) {
    return !std::get<1>(sizes) || std::get<0>(sizes) == std::get<1>(sizes);
  });
}

/// Whether `given` says `any` of a size that the host fixes.
bool widens(const OptionalShape &given, const OptionalShape &read) {
  return given && read && llvm::any_of(llvm::zip(*given, *read), [](const auto &sizes) {
           return !std::get<0>(sizes) && std::get<1>(sizes);
         });
}

bool hasAny(const OptionalShape &shape) {
  return shape && llvm::is_contained(*shape, std::nullopt);
}

/// Fills in the sizes that the host leaves open. Where the two disagree, the host's size stays.
void pin(OptionalShape &read, const OptionalShape &given) {
  if (read && given)
    for (const auto [size, other] : llvm::zip(*read, *given))
      if (!size)
        size = other;
}

/// An option asks about only those of the host's launches that have its sizes.
void restrict(Terms &terms, Launch &launch, const Sizes &sizes, const OptionalShape &given) {
  for (const auto [size, wanted] : llvm::zip(sizes, given.value_or(ir::Shape())))
    if (wanted && !terms.constantOf(size))
      launch.conditions.push_back(terms.equal(size, terms.constant(32, *wanted)));
}

std::optional<std::string> reasonToAllow(const Position &launch,
                                         llvm::ArrayRef<BodySuppression> suppressions) {
  for (const BodySuppression &entry : suppressions)
    if (const ir::Suppression &each = entry.suppression; each.check == ir::Check::Launch &&
                                                         each.line == launch.line &&
                                                         each.directive.file == launch.file)
      return each.reason;
  return std::nullopt;
}

query::KnownLaunches launchesOf(const ir::Kernel &kernel, HostCode &host,
                                const KernelLaunches &found, const query::LaunchSizes &options,
                                llvm::ArrayRef<BodySuppression> suppressions) {
  if (found.launches.empty() || hasAny(options.block))
    return {.hasOthers = found.hasOthers || !found.launches.empty()};
  const query::LaunchSizes stated = statedSizes(kernel, options);
  const OptionalShape gridOption = options.globalSize ? ir::Shape() : options.grid;

  const KernelUse use(kernel);
  std::vector<PlacedPlan> made;
  // The launches that the user asks about and the host does not make. They keep the host's other
  // sizes, but not the arguments and buffers, which went with the sizes that are replaced.
  std::vector<PlacedPlan> asked;
  for (const Launch &whole : found.launches)
    for (Launch &launch : casesOf(host.terms, whole)) {
      Plan plan = planOf(host, launch, kernel, use);
      const bool isReplaced =
          !refines(options.block, plan.block) || !refines(gridOption, plan.grid);
      if (isReplaced || (widens(stated.grid, plan.grid) && !hasAny(stated.block)))
        asked.push_back(
            {{stated.block ? std::nullopt : plan.block,
              stated.grid || stated.globalSize ? std::nullopt : plan.grid, plan.cluster}});
      if (isReplaced)
        continue;
      pin(plan.block, stated.block);
      pin(plan.grid, stated.grid);
      if (options.globalSize)
        plan.grid.reset();
      restrict(host.terms, launch, launch.block, options.block);
      restrict(host.terms, launch, launch.grid, options.grid);
      query::LaunchCall call = callOf(host.terms, whole, launch.conditions, kernel, found);
      call.allowedBecause = reasonToAllow(call.position, suppressions);
      made.push_back({std::move(plan), {std::move(call)}});
    }

  query::KnownLaunches known;
  for (std::vector<PlacedPlan> *plans : {&made, &asked})
    for (const PlacedPlan &placed : condense(host.terms, std::move(*plans)))
      known.specs.push_back(specOf(placed, kernel, host.terms));
  // Who writes `block=any` asks about all launches.
  known.hasOthers = found.hasOthers || known.specs.empty() || hasAny(stated.block);
  return known;
}

} // namespace

void applyLaunches(const Compilation &compilation, const Options &options,
                   Translation &translation) {
  HostCode &host = *compilation.hostCode;
  for (auto [kernel, found, known] :
       llvm::zip(translation.kernels, host.kernels, translation.launches))
    known = launchesOf(kernel, host, found, options.launch, compilation.suppressions);
}

} // namespace gpuproof::frontend::host
