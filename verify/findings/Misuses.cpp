#include "verify/findings/Misuses.h"

#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using llvm::formatv;

struct Wording {
  std::string message;
  const char *help = "";
};

Wording wordMisuse(const ir::Instruction &call, interpreter::AsyncMisuse::Cause cause) {
  using enum interpreter::AsyncMisuse::Cause;
  const bool isBulkStore = call.has<ir::AsyncCopyKind>() &&
                           call.as<ir::AsyncCopyKind>().completion == ir::Completion::BulkGroup;
  switch (cause) {
  case NeverWaited:
    return {"this copy is never waited for"};
  case EventReleased:
    return {"this event was released by an earlier wait, or is no event"};
  case ZeroStride:
    return {"this copy has a stride of 0"};
  case NotStarted:
    return {"this mbarrier may be used before it is initialised",
            "let one thread initialise it, and put a barrier between that and its uses"};
  case TooManyArrivals:
    return {"more threads arrive than the phase of this mbarrier expects",
            "initialise it with the number of arrivals of each phase, and let no thread arrive "
            "again before that phase has ended"};
  case EndsPhase:
    return {"this arrival is marked noComplete, but ends the phase of its mbarrier",
            "use a plain arrival wherever it may be the last"};
  case WrongDirection:
    return {isBulkStore ? "this copy does not go from shared to global memory"
                        : "this copy does not go from global to shared memory",
            "the instruction copies only in that direction, and takes its destination first"};
  case OutlastsBlock:
    return {"this copy may still be in flight when its block exits",
            isBulkStore ? "the block's shared memory ends with it: commit the copy's group, and "
                          "wait for it with cp.async.bulk.wait_group.read"
                        : "the block's shared memory ends with it: wait for the copy before the "
                          "kernel ends, or do not start it"};
  }
  llvm_unreachable("every cause is handled");
}

Wording wordOperand(const interpreter::BadOperand &fault) {
  const auto size = static_cast<int64_t>(fault.operand);
  switch (fault.rule) {
  case ir::Rule::CopySize:
    return {formatv("this copy moves {0} bytes, but cp.async moves only 4, 8 or 16", size),
            "split the copy, or use cuda::memcpy_async, which takes any size"};
  case ir::Rule::CopySourceSize:
    return {formatv("the source size {0} does not lie within the size of this copy", size),
            "clamp the bytes that are read to between 0 and the size of the copy"};
  case ir::Rule::BulkCopySize:
    return {formatv("this bulk copy moves {0} bytes, which is no multiple of 16", size),
            "pad the size, or copy the last bytes with ordinary accesses"};
  case ir::Rule::AlignedCopySize:
    return {formatv("this copy moves {0} bytes, which is no multiple of its alignment", size),
            "cuda::aligned_size_t<N> promises a multiple of N: pad the size, or lower N"};
  case ir::Rule::MbarrierCount:
    return {formatv("this mbarrier is initialised with a count of {0}", size),
            "a phase must expect between 1 and 2^20 - 1 arrivals"};
  case ir::Rule::BarrierNumber:
    return {formatv("there is no barrier with the number {0}", size),
            "a block has the barriers 0 to 15"};
  case ir::Rule::BarrierCount:
    return {
        formatv("this barrier counts {0} threads, which is no multiple of 32", size),
        "a barrier counts whole warps: round the count up, or leave it out for the whole block"};
  case ir::Rule::MatrixLanes:
    return {formatv("this matrix operation needs a full warp, but has one of {0}", size),
            "make the size of the block a multiple of 32, or keep its last warp out"};
  }
  llvm_unreachable("every rule is handled");
}

Finding describe(const Narrator &narrator, ir::Check check, const interpreter::Step &step,
                 Wording wording) {
  Finding finding = narrator.error(check, std::move(wording.message), step,
                                   "called here by " + narrator.name(step.thread));
  finding.help = wording.help;
  return finding;
}

} // namespace

Finding describeMisuse(const Narrator &narrator, const interpreter::AsyncMisuse &fault) {
  return describe(narrator, ir::Check::Async, fault.step,
                  wordMisuse(narrator.kernel[fault.step.instruction], fault.cause));
}

Finding describeOperand(const Narrator &narrator, const interpreter::BadOperand &fault) {
  return describe(narrator, checkOf(fault.rule), fault.check, wordOperand(fault));
}

} // namespace gpuproof::verify
