// The words for advice.
#include "report/messages/Losses.h"
#include "report/messages/Phrases.h"
#include "report/messages/Problems.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

using llvm::formatv;

constexpr size_t MaxNamedInputs = 4;

std::string adviceFor(const result::RaceAdvice &advice) {
  using enum result::RaceAdvice::Kind;
  const bool isOpenCL = advice.language == ir::Language::OpenCL;
  const std::string line = advice.cited ? "line " + std::to_string(advice.cited->line) : "";
  const std::string flag = advice.space == ir::Space::Shared   ? "CLK_LOCAL_MEM_FENCE"
                           : advice.space == ir::Space::Global ? "CLK_GLOBAL_MEM_FENCE"
                                                               : "CLK_IMAGE_MEM_FENCE";
  const auto missing = [&](const std::string &barrier) {
    return "no " + barrier + " separates the two accesses" +
           (advice.spansIterations ? ", which are in different iterations" : "");
  };
  std::string noBarrier = missing(isOpenCL ? "barrier(" + flag + ")" : "__syncthreads()");
  const std::string putFence = "an atomic orders nothing by itself: if the one on " + line +
                               " hands the data over, put " +
                               (isOpenCL ? "a fence of the device's scope" : "__threadfence()");
  switch (advice.kind) {
  case SameAddress:
    return "both threads compute the same address here";
  case NoBarrier:
    return noBarrier;
  case BarrierLacksFlag:
    return "the barrier on " + line + " lacks " + flag;
  case NarrowBarrier:
    return noBarrier + ", and the barrier on " + line + " does not hold both threads";
  case NoArrivalBetween:
    return "no barrier orders the two accesses: a wait follows only what the other thread did "
           "before it arrived, so arrive after the one access and wait before the other";
  case OnlyInLockStep:
    return "these lanes of one warp are ordered only in lock step, which GPUs do not promise: add "
           "__syncwarp() between the two accesses, or __syncthreads() if other warps take part";
  case UnorderedMbarrierInit:
    return "let one thread initialise the mbarrier, and put a barrier between that and its uses";
  case NoOrderBetweenBlocks:
    return "no barrier orders two blocks: give each block its own elements, or use atomics";
  case NoClusterBarrier:
    return "no cluster.sync() separates the two accesses, and __syncthreads() orders only one "
           "block";
  case NoGridBarrier:
    return missing("grid.sync()");
  case NarrowAtomicScope:
    return "an atomic is atomic only within its scope, which here leaves out the other block";
  case NarrowFence:
    return "the fence on " + line + " orders only the threads of one block";
  case NoRelease:
    return putFence + " between the first access and the atomic";
  case NoAcquire:
    return putFence + " between reading its result and using the data";
  case NoReleaseOrAcquire:
    return putFence + " both before it and after it";
  case NoWaitForEvent:
    return "the copy is still in flight: wait for its event first, since a barrier does not "
           "complete it";
  case NoWaitForPhase:
    return "the copy may still be in flight: wait for the phase of the mbarrier that it reports "
           "to, which must expect all its bytes";
  case NoWaitForWrites:
    return "the copy may still be writing: a `.read` wait frees only its source";
  case NoWaitForGroup:
    return "the copy is still in flight: commit its group and wait for it first; a wait for N "
           "leaves the N newest groups in flight";
  case NoBarrierAfterWait:
    return "a wait completes a copy only for the thread that started it: put a barrier after the "
           "wait";
  case NoWaitAndBarrier:
    return "the copy may still be in flight: its thread must commit it and wait for its group, and "
           "a barrier must follow that wait; a wait for N leaves the N newest groups in flight";
  case NoProxyFence:
    return "a bulk copy is ordered after an ordinary access only by a proxy fence: put "
           "fence.proxy.async between them, as with cuda::ptx::fence_proxy_async()";
  case NoImageFence:
    return "a work-item sees its own write to an image only after a fence: put "
           "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, ...) between the two";
  case SurfaceRead:
    return "a surface read does not see a write of the same launch, and no barrier helps: read it "
           "in a later launch, or write to another surface";
  case ReadOnlyLoad:
    return "a read-only load, such as __ldg(), does not see a write of the same launch, and no "
           "barrier helps: use an ordinary load";
  }
  llvm_unreachable("invalid advice");
}

std::string adviceFor(const result::DependsOnData &advice) {
  return formatv(
      "this depends on the data in '{0}'; if the host rules that data out, say so with "
      "`// gpuproof: {1}assume ...`",
      advice.buffer,
      advice.mayBeDistinct ? formatv("distinct {0}`, `sorted {0}` or `", advice.buffer).str() : "");
}

std::string adviceFor(const result::NeedsMalformedTable &advice) {
  using enum result::NeedsMalformedTable::Defect;
  const auto help = [&](const char *need, const char *directive = nullptr) {
    return formatv("this needs {0}; if the host rules that out, say so with `// gpuproof: "
                   "{1}assume ...`",
                   formatv(need, advice.table),
                   directive != nullptr && advice.isArgumentOfIntegers
                       ? formatv(directive, advice.table).str() + "` or `"
                       : "")
        .str();
  };
  switch (advice.defect) {
  case Repeats:
    return help("two elements of '{0}' to name the same place", "distinct {0}");
  case OutOfRange:
    return help("an element of '{0}' that is out of range", "values ... <= {0} < ...");
  case Unsorted:
    return help("'{0}', which the kernel searches, to be out of order", "sorted {0}");
  case OverlappingRuns:
    return help("two counters in '{0}' to start so close that their tickets meet");
  case UnlistedCase:
    return help("an element of '{0}' that is none of the cases that the kernel lists");
  case NoSentinel:
    return help("'{0}' to lack the element that ends the search");
  }
  llvm_unreachable("invalid defect");
}

std::string adviceFor(const result::DependsOnAtomic &advice) {
  return formatv("the index comes from the atomic on line {0}, yet two threads get the same; if "
                 "the host's initial values rule that out, say so with `// gpuproof: requires "
                 "...`, and if either thread may win, with `allow race -- REASON`",
                 advice.atomic.line);
}

std::string adviceFor(const result::DependsOnArguments &advice) {
  std::vector<std::string> names;
  for (const result::DependsOnArguments::Input &input : advice.inputs) {
    const auto *argument = std::get_if<std::string>(&input);
    names.push_back(argument != nullptr ? inQuotes(*argument) : "the number of blocks");
  }
  if (names.size() > MaxNamedInputs) {
    names.resize(MaxNamedInputs);
    names.back() = "others";
  }
  return "this depends on " + listed(names) +
         "; if the host rules out such values as the witness has, say so with "
         "`// gpuproof: requires ...`";
}

std::string adviceFor(const result::NeedsSmallStride &advice) {
  return formatv("this goes away once '{0}' is large enough; say what it spans with "
                 "`// gpuproof: requires {0} >= ...`",
                 advice.argument);
}

std::string adviceFor(const result::NeedsLostValue &advice) {
  return formatv(
      "this needs a particular value of '{0}', which is lost, as {1}; say what it can be "
      "with `// gpuproof: requires ...`",
      advice.input, describe(advice.loss));
}

std::string adviceFor(const result::NeedsLostLaunch &advice) {
  return formatv("the program may never make this launch, as {0}; say which it makes with "
                 "`// gpuproof: requires ...`",
                 describe(advice.loss));
}

std::string adviceFor(result::NeedsUnsupportedInstance /*advice*/) {
  return "this instance may be one that your callers never choose, or need a macro of your build: "
         "pass that with -D";
}

std::string adviceFor(result::DependsOnLaunch /*advice*/) {
  return "this may need a launch or arguments that are never used: state yours with "
         "`// gpuproof: block=...` and `// gpuproof: requires ...`";
}

} // namespace

std::string ProblemWording::helpFor(const result::Advice &advice) const {
  return std::visit(llvm::makeVisitor([&](result::UsualRemedy) { return remedy; },
                                      [](const auto &other) { return adviceFor(other); }),
                    advice);
}

} // namespace gpuproof::report
