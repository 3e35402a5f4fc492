#include "verify/findings/WitnessVariations.h"

#include "ir/Evaluate.h"
#include "verify/findings/Suppressions.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

constexpr uint64_t StepsOfVariation = 500'000;
/// More than a block has threads, so that a size or stride which grows by this spans any.
constexpr uint64_t FarAway = 1024;

} // namespace

bool WitnessVariations::needsValueOf(ir::ParameterId argument) const {
  const auto showsAt = [&](uint64_t value) { return shows(run(with(argument, value))); };
  // Any race goes away once a size leaves work for one thread only.
  return !showsAt(scenario.arguments[argument] + FarAway) ||
         (site.check != ir::Check::Race && !showsAt(1));
}

bool WitnessVariations::isCuredByLarge(ir::ParameterId argument) const {
  const interpreter::Outcome outcome =
      run(focused(with(argument, scenario.arguments[argument] + FarAway)));
  return !shows(outcome) && !outcome.obstacle;
}

bool WitnessVariations::isCuredByMultiple(ir::ParameterId argument) const {
  return llvm::any_of(std::array{4, 16, 64}, [&](uint64_t times) {
    const interpreter::Outcome outcome =
        run(with(argument, std::max<uint64_t>(scenario.arguments[argument], 1) * times));
    return !shows(outcome) && !outcome.obstacle;
  });
}

bool WitnessVariations::needsContentsOf(llvm::ArrayRef<ir::ObjectId> buffers) const {
  // Among hundreds of threads, some others collide by chance.
  const interpreter::Outcome outcome =
      run(focused(with(interpreter::Fill::Wide, buffers)), Threads::Same);
  const bool breaksPrecondition =
      outcome.obstacle && outcome.obstacle->instruction &&
      facts.kernel[*outcome.obstacle->instruction].opcode == ir::Opcode::Require;
  return !shows(outcome) && !breaksPrecondition;
}

bool WitnessVariations::isCuredBy(interpreter::Fill fill,
                                  llvm::ArrayRef<ir::ObjectId> buffers) const {
  const interpreter::Outcome outcome = run(with(fill, buffers));
  return !shows(outcome) && !outcome.ranOutOfSteps();
}

bool WitnessVariations::isCuredByOther(ir::ObjectId variable) const {
  return llvm::any_of(std::array{0, 1}, [&](uint8_t byte) {
    interpreter::Scenario variation = scenario;
    bool isChosen = false;
    for (interpreter::Cell &cell : variation.cells)
      if (cell.object == variable) {
        cell.value = byte;
        isChosen = true;
      }
    return isChosen && !shows(run(variation));
  });
}

bool WitnessVariations::isCuredByOther(ir::ParameterId argument) const {
  const unsigned width = facts.kernel.parameters[argument].width;
  return llvm::any_of(std::array{1.0, double{FarAway}, 1.0 / FarAway}, [&](double value) {
    return !shows(run(with(argument, ir::encodeFloat(value, width))));
  });
}

bool WitnessVariations::holdsNegative(ir::ObjectId buffer) const {
  return llvm::any_of(scenario.cells, [&](const interpreter::Cell &cell) {
    return cell.object == buffer && llvm::SignExtend64(cell.value, 8 * cell.bytes) < 0;
  });
}

/// Other blocks may still collide for want of another stride.
interpreter::Scenario WitnessVariations::focused(interpreter::Scenario variation) const {
  if (const auto *race = std::get_if<interpreter::Race>(&fault))
    variation.focus = {race->first.thread, race->second.thread};
  return variation;
}

bool WitnessVariations::isSameFault(const interpreter::Fault &other) const {
  const FaultSite its = siteOf(other);
  return its.check == site.check &&
         std::ranges::is_permutation(its.instructions, site.instructions);
}

interpreter::Scenario WitnessVariations::with(ir::ParameterId argument, uint64_t value) const {
  interpreter::Scenario variation = scenario;
  variation.arguments[argument] =
      value & llvm::maskTrailingOnes<uint64_t>(facts.kernel.parameters[argument].width);
  return variation;
}

interpreter::Scenario WitnessVariations::with(interpreter::Fill fill,
                                              llvm::ArrayRef<ir::ObjectId> buffers) const {
  interpreter::Scenario variation = scenario;
  const auto isRefilled = [&](const auto &given) {
    return llvm::is_contained(buffers, given.object);
  };
  std::erase_if(variation.cells, isRefilled);
  std::erase_if(variation.uniform, isRefilled);
  variation.fill = fill;
  return variation;
}

interpreter::Outcome WitnessVariations::run(const interpreter::Scenario &variation,
                                            Threads threads) const {
  const auto isWanted = [&](const interpreter::Fault &other) {
    const auto *ours = std::get_if<interpreter::Race>(&fault);
    const auto *theirs = std::get_if<interpreter::Race>(&other);
    return isSameFault(other) &&
           (threads == Threads::Any || ours == nullptr || theirs == nullptr ||
            std::ranges::is_permutation(std::array{ours->first.thread, ours->second.thread},
                                        std::array{theirs->first.thread, theirs->second.thread}));
  };
  interpreter::Outcome outcome =
      interpreter::run(facts.kernel, variation,
                       {.warpSize = query.checks.warpSize,
                        .strict = query.checks.strict,
                        .forgivingBarriers = barriersWithAllowedExits(facts),
                        .steps = StepsOfVariation,
                        .isWanted = isWanted});
  std::erase_if(outcome.faults, std::not_fn(isWanted));
  return outcome;
}

bool WitnessVariations::shows(const interpreter::Outcome &outcome) const {
  return llvm::any_of(outcome.faults, std::bind_front(&WitnessVariations::isSameFault, this));
}

} // namespace gpuproof::verify
