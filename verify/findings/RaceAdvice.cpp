// Guesses the mistake behind a race from what the kernel has around its two accesses.
#include "verify/findings/Advice.h"
#include "verify/findings/RaceWindow.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using interpreter::Step;
using ir::Opcode;

constexpr uint64_t StepsInLockStep = 1'000'000;

class RaceAdviser {
public:
  RaceAdviser(const analysis::Facts &facts, const query::Query &query,
              const interpreter::Scenario &scenario, const interpreter::Race &race)
      : facts(facts), kernel(facts.kernel), query(query), scenario(scenario), race(race),
        window(windowOf(facts, race)), space(kernel.objects[race.place.object].space) {}

  std::vector<result::Advice> advise() const {
    if (race.cause == interpreter::Race::Cause::NoProxyFence)
      return {guess(NoProxyFence)};
    if (race.cause == interpreter::Race::Cause::NoImageFence)
      return {guess(NoImageFence)};
    if (std::optional<result::Advice> data =
            adviseOnRacingData(WitnessVariations(facts, query, scenario, race), addresses()))
      return {*data};
    if (!window.later->writes && kernel.isNonCoherent(window.later->instruction))
      return {guess(is(*window.later, Opcode::PixelLoad) ? SurfaceRead : ReadOnlyLoad)};
    if (is(race.first, Opcode::MbarrierInit) || is(race.second, Opcode::MbarrierInit))
      return {guess(UnorderedMbarrierInit)};
    if (race.first.thread.block != race.second.thread.block)
      return withArguments(betweenBlocks());
    if (is(race.first, Opcode::WorkGroupCopy))
      return {guess(NoWaitForEvent)};
    if (race.first.instruction == race.second.instruction &&
        race.first.iterations == race.second.iterations)
      return withArguments(guess(SameAddress));
    if (is(*window.earlier, Opcode::AsyncCopy))
      return {guess(afterAsyncCopy())};
    return withArguments(withinBlock());
  }

private:
  using enum result::RaceAdvice::Kind;
  using Test = llvm::function_ref<bool(const ir::Instruction &)>;

  result::RaceAdvice guess(result::RaceAdvice::Kind kind,
                           std::optional<ir::ValueId> cited = {}) const {
    return {kind, cited ? std::optional(kernel.positionOf(*cited)) : std::nullopt,
            kernel.target.language, space, window.around.has_value()};
  }

  std::array<ir::ValueId, 2> addresses() const {
    return {kernel[race.first.instruction].operands.front(),
            kernel[race.second.instruction].operands.front()};
  }

  /// Two different elements of a buffer may coincide only for strides that no caller passes.
  std::vector<result::Advice> withArguments(const result::RaceAdvice &advice) const {
    if (space == ir::Space::Global && race.first.writes && race.second.writes)
      if (const auto arguments = adviseOnArguments(facts, query, addresses()))
        return {advice, *arguments};
    return {advice};
  }

  bool is(const Step &step, Opcode opcode) const {
    return kernel[step.instruction].opcode == opcode;
  }

  /// The first such instruction strictly between the two points.
  std::optional<ir::ValueId> find(ProgramPoint from, ProgramPoint to, Test test) const {
    for (const ir::Block &block : kernel.blocks)
      for (ir::ValueId id : block.instructions)
        if (test(kernel[id]) && from < pointOf(facts, id) && pointOf(facts, id) < to)
          return id;
    return std::nullopt;
  }
  std::optional<ir::ValueId> findInWindow(Test test) const {
    return window.around ? std::nullopt : find(window.from, window.to, test);
  }
  bool has(Test test) const { return llvm::any_of(kernel.values, test); }

  static bool isAtomic(const ir::Instruction &each) { return each.opcode == Opcode::Atomic; }
  static bool isFence(const ir::Instruction &each) { return each.opcode == Opcode::Fence; }

  /// For data that is handed over through atomics.
  std::optional<result::RaceAdvice> missingFence() const {
    const std::optional<ir::ValueId> signal = findInWindow(isAtomic);
    if (!signal || race.first.writes == race.second.writes)
      return std::nullopt;
    if (const auto narrow = findInWindow([](const ir::Instruction &each) {
          return isFence(each) && each.as<ir::Ordering>().scope == ir::Scope::Block;
        }))
      return guess(NarrowFence, narrow);
    const ProgramPoint middle = pointOf(facts, *signal);
    const bool isReleased = releases(kernel[*signal].as<ir::AtomicAccess>().order) ||
                            find(window.from, middle, isFence);
    const bool isAcquired = findInWindow([](const ir::Instruction &each) {
                              return isAtomic(each) && acquires(each.as<ir::AtomicAccess>().order);
                            }) ||
                            find(middle, window.to, isFence);
    if (isReleased && isAcquired)
      return std::nullopt;
    return guess(isReleased ? NoAcquire : isAcquired ? NoRelease : NoReleaseOrAcquire, signal);
  }

  result::RaceAdvice betweenBlocks() const {
    if (is(race.first, Opcode::Atomic) && is(race.second, Opcode::Atomic))
      return guess(NarrowAtomicScope);
    if (space == ir::Space::Shared)
      return guess(NoClusterBarrier);
    if (race.first.instruction != race.second.instruction &&
        has([](const ir::Instruction &each) { return groupOf(each) == ir::GroupKind::Grid; }))
      return guess(NoGridBarrier);
    return missingFence().value_or(guess(NoOrderBetweenBlocks));
  }

  result::RaceAdvice::Kind afterAsyncCopy() const {
    const auto &copy = kernel[window.earlier->instruction].as<ir::AsyncCopyKind>();
    if (copy.completion == ir::Completion::Phase)
      return NoWaitForPhase;
    if (copy.completion == ir::Completion::BulkGroup && window.earlier->writes &&
        has([](const ir::Instruction &each) {
          return each.detail == ir::Detail(ir::Completion::BulkGroupSource);
        }))
      return NoWaitForWrites;
    if (window.earlier->thread == window.later->thread && !copy.isCooperative)
      return NoWaitForGroup;
    return window.earlier == &race.first && race.cause == interpreter::Race::Cause::Unordered
               ? NoBarrierAfterWait
               : NoWaitAndBarrier;
  }

  uint64_t warpOf(const Step &step) const {
    const auto [x, y, z] = step.thread.thread;
    return (x + scenario.blockSize[0] * (y + scenario.blockSize[1] * z)) / ir::WarpLanes;
  }

  /// Whether the race goes away when the same run is made in lock step. If other warps race too, it
  /// does not.
  bool reliesOnLockStep() const {
    if (kernel.target.language == ir::Language::OpenCL || warpOf(race.first) != warpOf(race.second))
      return false;
    // The smallest block would show nothing of other warps.
    interpreter::Scenario wider = scenario;
    if (auto &block = wider.blockSize; !kernel.block || !(*kernel.block)[0])
      block[0] = std::max(block[0], llvm::divideCeil(2 * ir::WarpLanes, block[1] * block[2]));
    const auto isSame = [&](const interpreter::Fault &fault) {
      const auto *other = std::get_if<interpreter::Race>(&fault);
      return other != nullptr && std::minmax(other->first.instruction, other->second.instruction) ==
                                     std::minmax(race.first.instruction, race.second.instruction);
    };
    const interpreter::Outcome outcome = interpreter::run(
        kernel, wider, {.warpSize = ir::WarpLanes, .steps = StepsInLockStep, .isWanted = isSame});
    return llvm::none_of(outcome.faults, isSame) &&
           (!outcome.obstacle || outcome.obstacle->cause == result::ObstacleCause::OutOfSteps);
  }

  result::RaceAdvice withinBlock() const {
    const ir::FenceFlag flag = space == ir::Space::Shared   ? ir::FenceShared
                               : space == ir::Space::Global ? ir::FenceGlobal
                                                            : ir::FenceImage;
    if (const auto weak = findInWindow([&](const ir::Instruction &each) {
          const auto *flags = each.opcode == Opcode::Barrier
                                  ? std::get_if<ir::Bits>(&kernel[each.operands[0]].detail)
                                  : nullptr;
          return flags != nullptr && (flags->value & flag) == 0;
        }))
      return guess(BarrierLacksFlag, weak);
    if (const auto narrow = findInWindow([&](const ir::Instruction &each) {
          return each.opcode == Opcode::Barrier && hasMembers(groupOf(each));
        }))
      return guess(NarrowBarrier, narrow);
    if (has([](const ir::Instruction &each) {
          return each.opcode == Opcode::NamedBarrier || each.opcode == Opcode::MbarrierArrive;
        }))
      return guess(NoArrivalBetween);
    return guess(reliesOnLockStep() ? OnlyInLockStep : NoBarrier);
  }

  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const query::Query &query;
  const interpreter::Scenario &scenario;
  const interpreter::Race &race;
  RaceWindow window;
  ir::Space space;
};

} // namespace

std::vector<result::Advice> adviseOnRace(const analysis::Facts &facts, const query::Query &query,
                                         const interpreter::Scenario &scenario,
                                         const interpreter::Race &race) {
  return RaceAdviser(facts, query, scenario, race).advise();
}

} // namespace gpuproof::verify
