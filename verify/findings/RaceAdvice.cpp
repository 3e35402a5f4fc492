#include "verify/findings/Advice.h"

#include "verify/Inputs.h"
#include "verify/findings/RaceWindow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using interpreter::Step;
using ir::GroupKind;
using ir::Opcode;
using llvm::formatv;

constexpr uint64_t LockStepProbe = 1'000'000;

/// Guesses the mistake behind a race from what the kernel has around its two accesses.
class RaceAdviser {
public:
  RaceAdviser(const Narrator &narrator, const interpreter::Race &race)
      : narrator(narrator), facts(narrator.facts), kernel(facts.kernel), race(race),
        gap(gapOf(facts, race)), isOpenCL(kernel.language == ir::Language::OpenCL) {}

  Sentence advise() const {
    if (race.cause == interpreter::Race::Cause::NoProxyFence)
      return "a bulk copy is ordered after an ordinary access only by a proxy fence: put "
             "fence.proxy.async between them, as with cuda::ptx::fence_proxy_async()";
    if (race.cause == interpreter::Race::Cause::NoImageFence)
      return "a work-item sees its own write to an image only after a fence: put "
             "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, ...) between the two";
    if (std::optional<Sentence> help = dataHelp(facts, addresses()))
      return *help;
    if (!gap.later->writes && kernel.isNonCoherent(gap.later->instruction))
      return is(*gap.later, Opcode::PixelLoad)
                 ? "a surface read does not see a write of the same launch, and no barrier helps: "
                   "read it in a later launch, or write to another surface"
                 : "a read-only load, such as __ldg(), does not see a write of the same launch, "
                   "and no barrier helps: use an ordinary load";
    if (is(race.first, Opcode::MbarrierInit) || is(race.second, Opcode::MbarrierInit))
      return "let one thread initialise the mbarrier, and put a barrier between that and its uses";
    if (race.first.thread.block != race.second.thread.block)
      return withArguments(betweenBlocks());
    if (is(race.first, Opcode::WorkGroupCopy))
      return "the copy is still in flight: wait for its event first, since a barrier does not "
             "complete it";
    if (race.first.instruction == race.second.instruction &&
        race.first.iterations == race.second.iterations)
      return withArguments("both threads compute the same address here");
    if (is(*gap.earlier, Opcode::AsyncCopy))
      return afterTransfer();
    return withArguments(withinBlock());
  }

private:
  using Test = llvm::function_ref<bool(const ir::Instruction &)>;

  std::array<ir::ValueId, 2> addresses() const {
    return {kernel[race.first.instruction].operands.front(),
            kernel[race.second.instruction].operands.front()};
  }

  /// Two different elements of a buffer may coincide only for strides that no caller passes.
  Sentence withArguments(Sentence help) const {
    if (kernel.objects[race.place.object].space == ir::Space::Global && race.first.writes &&
        race.second.writes)
      if (const auto more = argumentHelp(facts, narrator.query, addresses()))
        (help.line ? help.after : help.before) += "; " + *more;
    return help;
  }

  bool is(const Step &step, Opcode opcode) const {
    return kernel[step.instruction].opcode == opcode;
  }

  /// The first such instruction strictly between the two places.
  std::optional<ir::ValueId> find(Order from, Order to, Test test) const {
    for (const ir::Block &block : kernel.blocks)
      for (ir::ValueId id : block.instructions)
        if (test(kernel[id]) && from < orderOf(facts, id) && orderOf(facts, id) < to)
          return id;
    return std::nullopt;
  }
  std::optional<ir::ValueId> findInGap(Test test) const {
    return gap.around ? std::nullopt : find(gap.from, gap.to, test);
  }
  bool has(Test test) const { return llvm::any_of(kernel.values, test); }

  static bool isAtomic(const ir::Instruction &each) { return each.opcode == Opcode::Atomic; }
  static bool isFence(const ir::Instruction &each) { return each.opcode == Opcode::Fence; }

  /// For data that is handed over through atomics.
  std::optional<Sentence> missingFence() const {
    const std::optional<ir::ValueId> signal = findInGap(isAtomic);
    if (!signal || race.first.writes == race.second.writes)
      return std::nullopt;
    if (const auto narrow = findInGap([](const ir::Instruction &each) {
          return isFence(each) && each.as<ir::Ordering>().scope == ir::Scope::Block;
        }))
      return Sentence("the fence on line ", kernel.positionOf(*narrow),
                      " orders only the threads of one block");
    const Order middle = orderOf(facts, *signal);
    const ir::MemoryOrder order = kernel[*signal].as<ir::AtomicAccess>().order;
    const std::string fence = isOpenCL ? "a fence of the device's scope" : "__threadfence()";
    const bool isReleased = releases(order) || find(gap.from, middle, isFence);
    const bool isAcquired = findInGap([](const ir::Instruction &each) {
                              return isAtomic(each) && acquires(each.as<ir::AtomicAccess>().order);
                            }) ||
                            find(middle, gap.to, isFence);
    if (isReleased && isAcquired)
      return std::nullopt;
    return Sentence("an atomic orders nothing by itself: if the one on line ",
                    kernel.positionOf(*signal),
                    " hands the data over, put " + fence +
                        (isReleased   ? " between reading its result and using the data"
                         : isAcquired ? " between the first access and the atomic"
                                      : " both before it and after it"));
  }

  Sentence betweenBlocks() const {
    if (is(race.first, Opcode::Atomic) && is(race.second, Opcode::Atomic))
      return "an atomic is atomic only within its scope, which here leaves out the other block";
    if (kernel.objects[race.place.object].space == ir::Space::Shared)
      return "no cluster.sync() separates the two accesses, and __syncthreads() orders only one "
             "block";
    if (race.first.instruction != race.second.instruction &&
        has([](const ir::Instruction &each) { return groupOf(each) == GroupKind::Grid; }))
      return "no grid.sync() separates the two accesses" + iterations();
    return missingFence().value_or(
        "no barrier orders two blocks: give each block its own elements, or use atomics");
  }

  Sentence afterTransfer() const {
    const auto &kind = kernel[gap.earlier->instruction].as<ir::AsyncCopyKind>();
    if (kind.completion == ir::Completion::Phase)
      return "the copy may still be in flight: wait for the phase of the mbarrier that it reports "
             "to, which must expect all its bytes";
    if (kind.completion == ir::Completion::BulkGroup && gap.earlier->writes &&
        has([](const ir::Instruction &each) {
          return each.detail == ir::Detail(ir::Completion::BulkGroupSource);
        }))
      return "the copy may still be writing: a `.read` wait frees only its source";
    if (gap.earlier->thread == gap.later->thread && !kind.isCooperative)
      return "the copy is still in flight: commit its group and wait for it first; a wait for N "
             "leaves the N newest groups in flight";
    if (gap.earlier == &race.first && race.cause == interpreter::Race::Cause::Unordered)
      return "a wait completes a copy only for the thread that started it: put a barrier after "
             "the wait";
    return "the copy may still be in flight: its thread must commit it and wait for its group, and "
           "a barrier must follow that wait; a wait for N leaves the N newest groups in flight";
  }

  std::string iterations() const { return gap.around ? ", which are in different iterations" : ""; }

  /// Whether the same run in lock step is rid of the race. Where other warps race too, it is not.
  bool leansOnLockStep() const {
    const uint64_t first = narrator.rankOf(race.first.thread);
    const uint64_t second = narrator.rankOf(race.second.thread);
    if (isOpenCL || first / ir::WarpLanes != second / ir::WarpLanes)
      return false;
    // The smallest block would show nothing of other warps.
    interpreter::Scenario scenario = narrator.scenario;
    if (Triple &block = scenario.blockSize; !kernel.block || !(*kernel.block)[0])
      block[0] = std::max(block[0], llvm::divideCeil(2 * ir::WarpLanes, block[1] * block[2]));
    const auto isSame = [&](const interpreter::Fault &fault) {
      const auto *other = std::get_if<interpreter::Race>(&fault);
      return other != nullptr && std::minmax(other->first.instruction, other->second.instruction) ==
                                     std::minmax(race.first.instruction, race.second.instruction);
    };
    const interpreter::Outcome outcome = interpreter::run(
        kernel, scenario, {.warpSize = ir::WarpLanes, .steps = LockStepProbe, .isWanted = isSame});
    return llvm::none_of(outcome.faults, isSame) &&
           (!outcome.obstacle ||
            outcome.obstacle->cause == interpreter::Obstacle::Cause::OutOfSteps);
  }

  Sentence withinBlock() const {
    ir::Space space = kernel.objects[race.place.object].space;
    const auto [flag, flagName] = space == ir::Space::Shared ? std::pair(ir::FenceShared, "LOCAL")
                                  : space == ir::Space::Global
                                      ? std::pair(ir::FenceGlobal, "GLOBAL")
                                      : std::pair(ir::FenceImage, "IMAGE");
    if (const auto weak = findInGap([&, flag = flag](const ir::Instruction &each) {
          const auto *flags = each.opcode == Opcode::Barrier
                                  ? std::get_if<ir::Bits>(&kernel[each.operands[0]].detail)
                                  : nullptr;
          return flags != nullptr && (flags->value & flag) == 0;
        }))
      return {"the barrier on line ", kernel.positionOf(*weak),
              formatv(" lacks CLK_{0}_MEM_FENCE", flagName)};

    const std::string missing = formatv(
        "no {0} separates the two accesses{1}",
        isOpenCL ? formatv("barrier(CLK_{0}_MEM_FENCE)", flagName).str() : "__syncthreads()",
        iterations());
    if (const auto narrow = findInGap([&](const ir::Instruction &each) {
          return each.opcode == Opcode::Barrier && hasMembers(groupOf(each));
        }))
      return {missing + ", and the barrier on line ", kernel.positionOf(*narrow),
              " does not hold both threads"};
    if (has([](const ir::Instruction &each) {
          return each.opcode == Opcode::NamedBarrier || each.opcode == Opcode::MbarrierArrive;
        }))
      return "no barrier orders the two accesses: a wait follows only what the other thread did "
             "before it arrived, so arrive after the one access and wait before the other";
    if (leansOnLockStep())
      return "these lanes of one warp are ordered only in lock step, which GPUs do not promise: "
             "add __syncwarp() between the two accesses, or __syncthreads() if other warps take "
             "part";
    return missing;
  }

  const Narrator &narrator;
  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const interpreter::Race &race;
  Gap gap;
  bool isOpenCL;
};

} // namespace

Sentence raceHelp(const Narrator &narrator, const interpreter::Race &race) {
  return RaceAdviser(narrator, race).advise();
}

} // namespace gpuproof::verify
