#include "verify/findings/Stalls.h"

#include "verify/Inputs.h"
#include "verify/findings/Faults.h"

#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using ir::GroupKind;
using ir::Opcode;
using llvm::formatv;
using StallCause = interpreter::Divergence::Cause;

const char *nounFor(const ir::Collective &collective) {
  if (collective.exchange <= ir::CollectiveKind::ShuffleXor)
    return collective.team == GroupKind::Block ? "broadcast" : "shuffle";
  switch (collective.exchange) {
  case ir::CollectiveKind::Ballot:
    return "vote";
  case ir::CollectiveKind::Match:
    return "match";
  case ir::CollectiveKind::Scan:
    return "scan";
  default:
    return "collective";
  }
}

std::string nounFor(const ir::Instruction &call) {
  switch (call.opcode) {
  case Opcode::Barrier:
    return "barrier";
  case Opcode::NamedBarrier:
    return "named barrier";
  case Opcode::Collective:
    return nounFor(call.as<ir::Collective>());
  case Opcode::WorkGroupCopy:
  case Opcode::AsyncCopy:
    return "copy";
  default:
    return "wait";
  }
}

std::string nameOfMask(uint32_t mask) { return formatv("{0:x8}", mask); }

/// Such as "threads of a block".
std::string teamAt(const ir::Instruction &call, uint32_t members) {
  std::string tile = formatv("threads of a tile of {0}", members);
  if (call.opcode == Opcode::NamedBarrier)
    return "threads of a warp";
  if (call.opcode == Opcode::AsyncCopy && members != 0)
    return tile;
  switch (groupOf(call)) {
  case GroupKind::Lanes:
    return "lanes of the mask " + nameOfMask(members);
  case GroupKind::Tile:
    return tile;
  case GroupKind::SubGroup:
    return "threads of a sub-group";
  case GroupKind::Block:
    return "threads of a block";
  case GroupKind::Cluster:
    return "threads of a cluster";
  case GroupKind::Grid:
    return "threads of the grid";
  }
  llvm_unreachable("invalid team");
}

std::string headline(const ir::Instruction &call, const interpreter::Divergence &divergence) {
  const std::string team = teamAt(call, divergence.members);
  if (divergence.cause == StallCause::OtherArguments)
    return formatv("the {0} disagree on the arguments of this {1}",
                   call.opcode == Opcode::NamedBarrier ? "threads" : team, nounFor(call));
  if (divergence.cause == StallCause::OtherMask)
    return formatv("the {0} disagree on who takes part in this {1}", team, nounFor(call));
  return formatv("not all {0} reach this {1} together", team, nounFor(call));
}

std::string whereabouts(const ir::Kernel &kernel, const interpreter::Divergence &divergence) {
  const ir::ValueId there = divergence.otherStep->instruction;
  switch (divergence.cause) {
  case StallCause::OtherArguments:
    return "passes other arguments";
  case StallCause::OtherMask:
    return "waits here for the " + teamAt(kernel[there], divergence.otherMembers);
  case StallCause::WentPast:
    return "goes on to here without making the call";
  default:
    return there == divergence.arrived.instruction ? "is here in another iteration"
                                                   : "is here instead";
  }
}

std::string helpFor(const Narrator &narrator, const interpreter::Divergence &divergence) {
  const ir::Kernel &kernel = narrator.kernel;
  const ir::Instruction &call = kernel[divergence.arrived.instruction];
  if (divergence.cause == StallCause::OtherArguments)
    return call.opcode == Opcode::NamedBarrier
               ? "a warp must agree on the barrier's number, and all who meet on the thread count"
               : "";
  if (divergence.cause == StallCause::OtherMask)
    return "every lane that a mask names must make the call with that same mask";
  if (groupOf(call) == GroupKind::Lanes)
    return formatv("let every named lane reach the {0}, or name only those that do: take the mask "
                   "from __ballot_sync() before the lanes part",
                   nounFor(call));
  if (divergence.cause == StallCause::Exited && kernel.language == ir::Language::Cuda &&
      call.opcode == Opcode::Barrier && groupOf(call) == GroupKind::Block)
    return "NVIDIA's hardware lets a thread that has exited pass; if you rely on that, "
           "say `// gpuproof: allow divergence -- REASON` at the barrier";
  std::string help =
      "let every thread reach the " + nounFor(call) + ", and guard the work around it instead";
  if (divergence.branch)
    if (const std::optional<ir::ValueId> test = kernel.blocks[*divergence.branch].condition)
      if (const std::optional<std::string> more =
              argumentHelp(narrator.facts, narrator.query, *test))
        help += "; " + *more;
  return help;
}

Finding describeOutsider(const Narrator &narrator, const interpreter::Divergence &divergence) {
  const interpreter::Step &call = divergence.arrived;
  Finding finding = narrator.error(
      ir::Check::Divergence,
      formatv("the mask {0} of this {1} leaves out a lane that calls it",
              nameOfMask(divergence.members), nounFor(narrator.kernel[call.instruction])),
      call,
      formatv("called by {0}, which is lane {1}", narrator.name(call.thread),
              narrator.rankOf(call.thread) % ir::WarpLanes));
  finding.help = "a mask counts the lanes of the whole warp and must name its caller: shift it to "
                 "the caller's lanes, or keep the others from making the call";
  return finding;
}

std::string count(uint64_t number, llvm::StringRef unit) {
  return formatv("{0} more {1}{2}", number, unit, number == 1 ? "" : "s");
}

} // namespace

Finding describeDivergence(Narrator narrator, const interpreter::Divergence &divergence) {
  if (divergence.cause == StallCause::OutsideMask)
    return describeOutsider(narrator, divergence);
  const ir::Kernel &kernel = narrator.kernel;
  narrator.showsBlocks = divergence.other.block != divergence.arrived.thread.block;
  const std::string other = narrator.name(divergence.other);
  Finding finding = narrator.error(
      ir::Check::Divergence, headline(kernel[divergence.arrived.instruction], divergence),
      divergence.arrived, narrator.name(divergence.arrived.thread) + " is here");
  if (divergence.branch) {
    const bool exits = divergence.cause == StallCause::Exited;
    finding.related.push_back(
        remarkAt(kernel, kernel.blocks[*divergence.branch].location,
                 other + " goes the other way here" + (exits ? ", and exits" : "")));
    finding.related.back().deed = {1, exits ? Action::Exit : Action::Branch};
  }
  if (divergence.otherStep)
    narrator.relate(finding, *divergence.otherStep, other + " " + whereabouts(kernel, divergence));
  else
    finding.witness->threads.push_back({divergence.other.thread, divergence.other.block, {}});
  finding.help = helpFor(narrator, divergence);
  return finding;
}

Finding describeDeadlock(const Narrator &narrator, const interpreter::Deadlock &deadlock) {
  const bool isNamed = narrator.kernel[deadlock.waiting.instruction].opcode == Opcode::NamedBarrier;
  std::string lack = count(deadlock.arrivals, isNamed ? "thread" : "arrival");
  std::string help =
      isNamed ? "the count must be that of the threads which arrive or wait in each round, and "
                "both sides must make the same number of rounds"
              : "each phase needs as many arrivals as the mbarrier was started with, and each wait "
                "the parity of a phase that will end";
  if (deadlock.arrivals == 0 && deadlock.bytes != 0) {
    lack = deadlock.bytes > 0
               ? count(deadlock.bytes, "byte") + " to be copied"
               : count(-deadlock.bytes, "byte") + " to be expected, which were copied";
    help = "each phase must expect exactly the bytes of the copies that report to it";
  }
  Finding finding = narrator.error(
      ir::Check::Divergence,
      isNamed ? "deadlock: this named barrier is never complete"
              : "deadlock: the phase of the mbarrier that is awaited here never ends",
      deadlock.waiting, narrator.name(deadlock.waiting.thread) + " waits for " + lack);
  if (deadlock.other)
    narrator.relate(finding, *deadlock.other,
                    narrator.name(deadlock.other->thread) + " waits here meanwhile");
  else
    finding.primary.message += "; all other threads wait here too or have exited";
  finding.help = help;
  return finding;
}

} // namespace gpuproof::verify
