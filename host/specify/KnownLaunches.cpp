#include "host/specify/KnownLaunches.h"

#include "host/specify/LaunchCall.h"
#include "host/specify/Specification.h"

namespace gpuproof::host {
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
void restrict(Terms &terms, Case &launch, const Sizes &sizes, const OptionalShape &given) {
  for (const auto [size, wanted] : llvm::zip(sizes, given.value_or(ir::Shape())))
    if (wanted && !terms.constantOf(size))
      launch.conditions.push_back(terms.equal(size, terms.constant(32, *wanted)));
}

std::optional<std::string> reasonToAllow(const Launch &launch) {
  for (const ir::Suppression &each : launch.unit->module.allowedLaunches)
    if (each.line == launch.position->line && each.directive.file == launch.position->file)
      return each.reason;
  return std::nullopt;
}

void noteLosses(const Terms &terms, Case launch, const KernelLaunches &found,
                llvm::function_ref<void(const LossSite &)> noteLoss) {
  for (const ir::ParameterId id : launch.parameters.ids())
    if (!found.use->steeringParameters.contains(id))
      launch.parameters[id] = launch.shape.sharedBytes;
  std::vector<Term> values = launch.conditions;
  llvm::append_range(values, llvm::make_pointee_range(valuesOf(launch)));
  for (const Term value : values)
    for (const Term unknown : terms.unknownsOf(value))
      if (const Unknown &about = terms.about(unknown);
          about.origin == Unknown::Origin::Lost || about.mayBeChecked)
        noteLoss(about.site);
  for (const Case::Held &held : launch.contents)
    if (held.loss && !found.kernel->objects[held.object].isArgument)
      noteLoss(*held.loss);
}

} // namespace

query::KnownLaunches specify(World &world, const KernelLaunches &found,
                             const query::LaunchSizes &options, bool isExported,
                             llvm::function_ref<void(const LossSite &)> noteLoss) {
  if (found.launches.empty() || hasAny(options.block))
    return {.hasOthers = found.hasOthers || !found.launches.empty()};
  Terms &terms = world.terms;
  const ir::Kernel &kernel = *found.kernel;
  const query::LaunchSizes stated = statedSizes(kernel, options);
  const OptionalShape gridOption = options.globalSize ? ir::Shape() : options.grid;
  // `covers` speaks of the stores through one argument, so it is checked with that apart.
  const bool hasCovers = llvm::any_of(kernel.objects, [](auto &each) { return !!each.covers; });
  std::vector<PlacedPlan> made;
  // The launches that the user asks about and the host does not make. They keep the host's other
  // sizes, but not the arguments and buffers, which went with the sizes that are replaced.
  std::vector<PlacedPlan> asked;
  for (const Launch &launch : found.launches) {
    const Case whole = wholeCase(world, launch, found);
    noteLosses(terms, whole, found, noteLoss);
    for (Case &each : casesOf(terms, whole)) {
      std::vector<PlacedPlan> own{planOf(world, each, found)};
      if (hasCovers)
        own.push_back(planOf(world, each, found, /*ignoresOverlaps=*/true));
      const Plan &plan = own.front().plan;
      const bool isReplaced =
          !refines(options.block, plan.block) || !refines(gridOption, plan.grid);
      if (isReplaced || (widens(stated.grid, plan.grid) && !hasAny(stated.block)))
        asked.push_back(
            {{stated.block ? std::nullopt : plan.block,
              stated.grid || stated.globalSize ? std::nullopt : plan.grid, plan.cluster}});
      if (isReplaced)
        continue;
      restrict(terms, each, each.shape.block, options.block);
      restrict(terms, each, each.shape.grid, options.grid);
      query::LaunchCall call = callOf(terms, launch, whole, each.conditions, found, isExported);
      call.allowedBecause = reasonToAllow(launch);
      // No device that is in use need give the answer that leads here.
      if (each.lostChoice && each.lostChoice->cause == ir::Loss::Cause::Device)
        call.lostChoice = each.lostChoice->loss();
      for (PlacedPlan &placed : own) {
        pin(placed.plan.block, stated.block);
        pin(placed.plan.grid, stated.grid);
        if (options.globalSize)
          placed.plan.grid.reset();
        placed.calls = {call};
        made.push_back(std::move(placed));
      }
    }
  }
  query::KnownLaunches known;
  for (std::vector<PlacedPlan> *plans : {&made, &asked})
    for (const PlacedPlan &placed : condense(terms, std::move(*plans), found))
      known.specs.push_back(specOf(placed, kernel, terms));
  // Who writes `block=any` asks about all launches.
  known.hasOthers = found.hasOthers || known.specs.empty() || hasAny(stated.block);
  return known;
}

} // namespace gpuproof::host
