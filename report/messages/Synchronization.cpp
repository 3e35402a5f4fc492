// The words for faults of barriers, collectives and copies.
#include "report/messages/Phrases.h"
#include "report/messages/Problems.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

using llvm::formatv;
using result::Operation;

/// Of an operation at which threads wait for each other.
std::string nounFor(Operation operation) {
  switch (operation) {
  case Operation::Barrier:
    return "barrier";
  case Operation::NamedBarrier:
    return "named barrier";
  case Operation::Broadcast:
    return "broadcast";
  case Operation::Shuffle:
    return "shuffle";
  case Operation::Vote:
    return "vote";
  case Operation::Match:
    return "match";
  case Operation::Scan:
    return "scan";
  case Operation::Collective:
    return "collective";
  case Operation::WorkGroupCopy:
  case Operation::AsyncCopy:
    return "copy";
  default:
    return "wait";
  }
}

/// Such as "threads of a block".
std::string membersOf(const result::Divergence::Group &group) {
  switch (group.kind) {
  case ir::GroupKind::Lanes:
    return formatv("lanes of the mask {0:x8}", group.members);
  case ir::GroupKind::Tile:
    return formatv("threads of a tile of {0}", group.members);
  case ir::GroupKind::SubGroup:
    return "threads of a sub-group";
  case ir::GroupKind::Block:
    return "threads of a block";
  case ir::GroupKind::Cluster:
    return "threads of a cluster";
  case ir::GroupKind::Grid:
    return "threads of the grid";
  }
  llvm_unreachable("invalid kind of group");
}

/// What the thread that does not come does at a site.
std::string whereabouts(const result::Divergence &fault, Operation operation) {
  if (operation == Operation::Branch)
    return "goes the other way here";
  if (operation == Operation::Exit)
    return "goes the other way here, and exits";
  switch (fault.cause) {
  case result::DivergenceCause::OtherArguments:
    return "passes other arguments";
  case result::DivergenceCause::OtherMask:
    return "waits here for the " + membersOf(fault.otherGroup);
  case result::DivergenceCause::WentPast:
    return "goes on to here without making the call";
  default:
    return fault.isAtSameInstruction ? "is here in another iteration" : "is here instead";
  }
}

} // namespace

void ProblemWording::word(const result::Divergence &fault) {
  using enum result::DivergenceCause;
  const bool isNamed = finding.primary.step->operation == Operation::NamedBarrier;
  const std::string noun = nounFor(finding.primary.step->operation);
  const std::string members = isNamed ? "threads of a warp" : membersOf(fault.group);
  label = threadAt(finding.primary) + " is here";
  for (const result::Site &site : finding.related)
    notes.push_back(threadAt(site) + " " + whereabouts(fault, site.step->operation));

  switch (fault.cause) {
  case OutsideMask: {
    const auto [x, y, z] = finding.witness->threads.front().thread;
    const result::Triple &size = finding.witness->block;
    label = formatv("called by {0}, which is lane {1}", threadAt(finding.primary),
                    (x + size[0] * (y + size[1] * z)) % ir::WarpLanes);
    return say(formatv("the mask {0:x8} of this {1} leaves out a lane that calls it",
                       fault.group.members, noun),
               "a mask counts the lanes of the whole warp and must name its caller: shift it to "
               "the caller's lanes, or keep the others from making the call");
  }
  case OtherArguments:
    return say(formatv("the {0} disagree on the arguments of this {1}",
                       isNamed ? "threads" : members, noun),
               isNamed ? "a warp must agree on the barrier's number, and all who meet on the "
                         "thread count"
                       : "");
  case OtherMask:
    return say(formatv("the {0} disagree on who takes part in this {1}", members, noun),
               "every lane that a mask names must make the call with that same mask");
  case Exited:
  case Elsewhere:
  case WentPast:
    message = formatv("not all {0} reach this {1} together", members, noun);
    if (fault.group.kind == ir::GroupKind::Lanes)
      remedy = formatv("let every named lane reach the {0}, or name only those that do: take the "
                       "mask from __ballot_sync() before the lanes part",
                       noun);
    else if (fault.isToleratedByHardware)
      remedy = "let every thread reach the barrier, and guard the work around it instead; if you "
               "rely on hardware that lets a thread exit instead, say `// gpuproof: allow "
               "divergence -- REASON` at the barrier";
    else
      remedy = "let every thread reach the " + noun + ", and guard the work around it instead";
  }
}

void ProblemWording::word(const result::Deadlock &fault) {
  const bool isNamed = finding.primary.step->operation == Operation::NamedBarrier;
  if (isNamed)
    say("deadlock: this named barrier is never complete",
        "the count must be that of the threads which arrive or wait in each round, and both sides "
        "must make the same number of rounds");
  else
    say("deadlock: the phase of the mbarrier that is awaited here never ends",
        "each phase needs as many arrivals as the mbarrier was started with, and each wait the "
        "parity of a phase that will end");
  std::string lack = counted(fault.arrivals, isNamed ? "more thread" : "more arrival");
  if (fault.arrivals == 0 && fault.bytes != 0) {
    lack = counted(std::abs(fault.bytes), "more byte") +
           (fault.bytes > 0 ? " to be copied" : " to be expected, which were copied");
    remedy = "each phase must expect exactly the bytes of the copies that report to it";
  }
  label = threadAt(finding.primary) + " waits for " + lack;
  if (finding.related.empty())
    label += "; all other threads wait here too or have exited";
  else
    notes = {threadAt(finding.related.front()) + " waits here meanwhile"};
}

void ProblemWording::word(const result::AsyncMisuse &fault) {
  using enum result::MisuseCause;
  label = "called here by " + threadAt(finding.primary);
  switch (fault.cause) {
  case NeverWaited:
    return say("this copy is never waited for");
  case EventReleased:
    return say("this event was released by an earlier wait, or is no event");
  case ZeroStride:
    return say("this copy has a stride of 0");
  case NotStarted:
    return say("this mbarrier may be used before it is initialised",
               "let one thread initialise it, and put a barrier between that and its uses");
  case TooManyArrivals:
    return say("more threads arrive than the phase of this mbarrier expects",
               "initialise it with the number of arrivals of each phase, and let no thread arrive "
               "again before that phase has ended");
  case EndsPhase:
    return say("this arrival is marked noComplete, but ends the phase of its mbarrier",
               "use a plain arrival wherever it may be the last");
  case WrongDirection:
    return say(fault.isBulkStore ? "this copy does not go from shared to global memory"
                                 : "this copy does not go from global to shared memory",
               "the instruction copies only in that direction, and takes its destination first");
  case OutlastsBlock:
    return say("this copy may still be in flight when its block exits",
               fault.isBulkStore ? "the block's shared memory ends with it: commit the copy's "
                                   "group, and wait for it with cp.async.bulk.wait_group.read"
                                 : "the block's shared memory ends with it: wait for the copy "
                                   "before the kernel ends, or do not start it");
  }
}

void ProblemWording::word(const result::BadOperand &fault) {
  label = "called here by " + threadAt(finding.primary);
  const auto state = [&](const char *format, const char *usualRemedy) {
    say(formatv(format, fault.operand), usualRemedy);
  };
  switch (fault.rule) {
  case ir::Rule::CopySize:
    return state("this copy moves {0} bytes, but cp.async moves only 4, 8 or 16",
                 "split the copy, or use cuda::memcpy_async, which takes any size");
  case ir::Rule::CopySourceSize:
    return state("the source size {0} does not lie within the size of this copy",
                 "clamp the bytes that are read to between 0 and the size of the copy");
  case ir::Rule::BulkCopySize:
    return state("this bulk copy moves {0} bytes, which is no multiple of 16",
                 "pad the size, or copy the last bytes with ordinary accesses");
  case ir::Rule::AlignedCopySize:
    return state("this copy moves {0} bytes, which is no multiple of its alignment",
                 "cuda::aligned_size_t<N> promises a multiple of N: pad the size, or lower N");
  case ir::Rule::MbarrierCount:
    return state("this mbarrier is initialised with a count of {0}",
                 "a phase must expect between 1 and 2^20 - 1 arrivals");
  case ir::Rule::BarrierNumber:
    return state("there is no barrier with the number {0}", "a block has the barriers 0 to 15");
  case ir::Rule::BarrierCount:
    return state(
        "this barrier counts {0} threads, which is no multiple of 32",
        "a barrier counts whole warps: round the count up, or leave it out for the whole block");
  case ir::Rule::MatrixLanes:
    return state("this matrix operation needs a full warp, but has one of {0}",
                 "make the size of the block a multiple of 32, or keep its last warp out");
  }
}

} // namespace gpuproof::report
