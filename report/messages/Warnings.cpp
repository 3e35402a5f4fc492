// The words for findings that are no faults: what keeps a kernel from being proved, and notes.
#include "report/messages/Phrases.h"
#include "report/messages/Problems.h"
#include "report/messages/Topics.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

std::string onLine(const result::Unproved &unproved) {
  return unproved.where ? " on line " + std::to_string(unproved.where->line) : "";
}

std::string whyUnproved(result::Hazard hazard, const result::Unproved & /*unproved*/) {
  using enum result::Hazard;
  switch (hazard) {
  case PeerNotRunning:
    return "the block that owns it may not be running";
  case CopyInFlightAtExit:
    return "it may still be in flight when its block exits";
  case NoCompleteEndsPhase:
    return "an arrival that is marked noComplete may end its phase";
  case BarrierNotInitialised:
    return "a barrier may be used that was not started";
  case BarrierReinitialised:
    return "a barrier may be set up anew while it is in use";
  case ArrivalsNotCountable:
    return "the arrivals at a barrier cannot be counted";
  case WrongArrivalCount:
    return "the threads that arrive at a barrier may not be as many as it expects";
  case WrongByteCount:
    return "the bytes that a phase expects may not be those that are copied";
  case WaitSkipsPhase:
    return "a thread may not wait for the phases of a barrier one by one";
  case ArrivalBeforePhaseEnds:
    return "a thread may arrive at a barrier before its last phase has ended";
  case ExitWithoutArrival:
    return "a thread may end without an arrival that another waits for";
  case MutualWait:
    return "threads may wait for each other";
  case ArrivalBehindBarrier:
    return "a thread may wait for an arrival that comes after a barrier which needs it";
  }
  llvm_unreachable("invalid hazard");
}

std::string whyUnproved(result::Approximation approximation, const result::Unproved &unproved) {
  using enum result::Approximation;
  const std::string name = inQuotes(unproved.what);
  const std::string line = onLine(unproved);
  switch (approximation) {
  case FenceOrder:
    return "the fence or release" + line +
           " is followed only where the last block to finish takes over";
  case LoopVariable:
    return "a variable of the loop" + line + " has no closed form";
  case UntrackedObject:
    return "the values in " + name +
           " are not followed, since its accesses may race or happen out of program order";
  case StoredValue:
    return "the values that the kernel stores in " + name + " are not followed";
  case PrivateArray:
    return "the values in the private array " + name + " are not followed";
  case RemoteValue:
    return "what is read" + line + " from an image or another block's memory is not followed";
  case ConstantTable:
    return "the table " + name + " is too long for its entries to be told apart";
  case CollectiveResult:
    return "the result of the shuffle, vote or reduction" + line + " is not known";
  case FetchedValue:
    return "the value that the atomic operation" + line + " returns is not known";
  case UncomputedResult:
    return unproved.where ? "the result of the call" + line + " is not computed"
                          : "it rests on the result of a built-in function that is not computed";
  case IntegerOperation:
    return "it rests on a count of bits, or on integer arithmetic that is too large to follow";
  case FloatOperation:
    return "it rests on floating-point arithmetic, which the prover does not compute";
  case Sample:
    return "it rests on the contents or size of a texture or image";
  case Address:
    return "it rests on the address of " + name + " as a number";
  case Undefined:
    return "it rests on a value that is undefined or differs from run to run";
  case PartialOverlap:
    return "the two writes overlap in part, and are not compared for storing the same bytes";
  case TripCount:
    return "the number of iterations of the loop" + line + " has no closed form";
  }
  llvm_unreachable("invalid approximation");
}

std::string whyUnproved(UnknownReason reason, const result::Unproved & /*unproved*/) {
  const std::string undecided = "the solver could not decide it";
  switch (reason) {
  case UnknownReason::IncompleteTheory:
    return undecided + ", as its arithmetic is not linear";
  case UnknownReason::NumberTooLarge:
    return undecided + ", as its numbers need more than 120 bits";
  case UnknownReason::ResourceLimit:
    return undecided + " within its limit on work";
  case UnknownReason::TimeLimit:
    return undecided + " within the time limit";
  case UnknownReason::SolverError:
    return undecided + ", as Z3 reported an error";
  }
  llvm_unreachable("invalid reason");
}

std::string whyUnproved(result::Unproved::NotReproduced /*reason*/,
                        const result::Unproved & /*unproved*/) {
  return "no run that was tried shows it";
}

std::string whyUnproved(result::ObstacleCause obstacle, const result::Unproved &unproved) {
  using enum result::ObstacleCause;
  const std::string run = "the run that was tried ";
  switch (obstacle) {
  case BrokenAssumption:
    return run + "breaks an assumption" + onLine(unproved);
  case Trapped:
    return run + "traps" + onLine(unproved);
  case Unsupported:
    return run + "meets something unmodelled" + onLine(unproved);
  case UnknownValue:
    return run + "depends on an undefined or inexact value" + onLine(unproved);
  case WildPointer:
    return run + "follows a null or stray pointer" + onLine(unproved);
  case OtherFault:
    return run + "meets another fault first";
  case OutOfSteps:
    return "the run that would show it is too long";
  }
  llvm_unreachable("invalid obstacle");
}

} // namespace

void ProblemWording::word(const result::Unproved &unproved) {
  message = "cannot rule out " + topicOf(finding.kind).oneFault.str();
  if (!unproved.object.empty())
    message += " on " + inQuotes(unproved.object);
  if (unproved.isBetweenBlocks)
    message += " between blocks";
  message += ": ";
  if (std::holds_alternative<result::Unproved::NotReproduced>(unproved.reason) &&
      (finding.kind == result::FindingKind(ir::Check::Race) ||
       finding.kind == result::FindingKind(ir::Check::Divergence)))
    message += "the prover has no rule for how these threads are ordered, and ";
  message += std::visit([&](const auto &reason) { return whyUnproved(reason, unproved); },
                        unproved.reason);
  notes.assign(finding.related.size(), finding.kind == result::FindingKind(ir::Check::Uninitialised)
                                           ? "the value may be used here"
                                           : "another thread may be here");
  remedy = std::holds_alternative<UnknownReason>(unproved.reason)
               ? "bounds on the arguments and a launch size make the arithmetic easier: see "
                 "`requires`, `block` and `grid`"
               : "if you know why it cannot happen, state that with `// gpuproof: requires ...` or "
                 "`// gpuproof: assume ...`";
}

void ProblemWording::word(const result::Unmodelled &unmodelled) {
  say(unmodelled.construct + " is not modelled");
}

void ProblemWording::word(const result::LimitHit &limit) {
  using enum result::LimitHit::Cause;
  constexpr const char *LessWork = "fixing the launch and bounding the arguments makes the work "
                                   "smaller, and --timeout gives it more time";
  switch (limit.cause) {
  case Time:
    return say("the time limit was reached", LessWork);
  case Memory:
    return say(llvm::formatv("the memory limit of {0} MB was reached", limit.amount),
               "--memory gives it more memory");
  case NumberTooLarge:
    return say("the index arithmetic needs numbers of more than 120 bits", LessWork);
  case AliasPairs:
    return say(llvm::formatv("more than {0} pairs of arguments may alias", limit.amount));
  case UndecidedPreconditions:
    return say("cannot tell whether anything satisfies the preconditions");
  case OtherInstances:
    return say("this instance was not reached, as others used up the time of its template",
               "--kernel chooses it, and --timeout gives the template more time");
  case NoCompleteRun:
    return say("every run of this kernel traps or breaks an assumption");
  }
}

void ProblemWording::word(const result::SameValue &note) {
  say("several threads may write one element of " + inQuotes(note.object) + ", but the same value",
      "--strict makes this an error");
  notes.assign(finding.related.size(), "the other write");
}

void ProblemWording::word(const result::EarlyReturn & /*note*/) {
  say("some threads may return before this barrier, which does not wait for them",
      "that holds from sm_70 on, and --strict makes this an error");
}

void ProblemWording::word(const result::UnusedAllow & /*note*/) {
  say("this `allow` matches no finding");
}

} // namespace gpuproof::report
