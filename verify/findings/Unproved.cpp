// The wording of what is neither proved nor shown.
#include "verify/findings/Faults.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

std::string possibleFault(const ir::Kernel &kernel, const prover::ProofObligation &subject) {
  const auto *access = subject.event->as<prover::Access>();
  std::string object = access != nullptr ? " on '" + kernel.objects[access->object].name + "'" : "";
  switch (*subject.check) {
  case ir::Check::Race:
    return "a race" + object +
           (subject.pairing == prover::Pairing::BetweenBlocks ? " between blocks" : "");
  case ir::Check::Divergence:
    return "divergence";
  case ir::Check::Async:
    return "misuse of an asynchronous copy";
  case ir::Check::Bounds:
    return "an index out of bounds" + object;
  case ir::Check::Assertion:
    return "a failure of this assertion";
  case ir::Check::Coverage:
    return "an element that is not written exactly once" + object;
  }
  llvm_unreachable("every check is handled");
}

const char *describeHazard(result::Hazard hazard) {
  using result::Hazard;
  switch (hazard) {
  case Hazard::PeerNotRunning:
    return "the block that owns it may not be running";
  case Hazard::CopyInFlightAtExit:
    return "it may still be in flight when its block exits";
  case Hazard::NoCompleteEndsPhase:
    return "an arrival that is marked noComplete may end its phase";
  case Hazard::BarrierNotInitialised:
    return "a barrier may be used that was not started";
  case Hazard::BarrierReinitialised:
    return "a barrier may be set up anew while it is in use";
  case Hazard::ArrivalsNotCountable:
    return "the arrivals at a barrier cannot be counted";
  case Hazard::WrongArrivalCount:
    return "the threads that arrive at a barrier may not be as many as it expects";
  case Hazard::WrongByteCount:
    return "the bytes that a phase expects may not be those that are copied";
  case Hazard::WaitSkipsPhase:
    return "a thread may not wait for the phases of a barrier one by one";
  case Hazard::ArrivalBeforePhaseEnds:
    return "a thread may arrive at a barrier before its last phase has ended";
  case Hazard::ExitWithoutArrival:
    return "a thread may end without an arrival that another waits for";
  case Hazard::MutualWait:
    return "two threads may wait for each other";
  case Hazard::ArrivalBehindBarrier:
    return "a thread may wait for an arrival that comes after a barrier which needs it";
  }
  llvm_unreachable("every hazard is handled");
}

/// What the prover knows least about among the things that the doubt rests on.
Sentence blame(const ir::Kernel &kernel, const prover::Trace &trace, smt::Term formula) {
  llvm::DenseSet<const smt::Symbol *> symbols;
  smt::Subterms().visit(formula, [&](smt::Term term) {
    if (term.is(smt::Kind::Apply) && !term.isVariable())
      symbols.insert(term->symbol);
  });
  for (const prover::RolledLoop &loop : trace.loops)
    if (!loop.recurrences.empty() &&
        (contains(formula, loop.iteration) || contains(formula, loop.otherIteration) ||
         contains(formula, loop.last)))
      return {"a variable of the loop on line ",
              kernel.locations[kernel.loops[loop.id].location].position, " has no closed form"};
  std::optional<ir::ObjectId> written;
  for (const auto &[symbol, contents] : trace.contents)
    if (!contents.isAtLaunch && symbols.contains(symbol))
      written = std::min(written.value_or(contents.object), contents.object);
  if (written)
    return "the values that the kernel stores in '" + kernel.objects[*written].name +
           "' are not followed";
  return symbols.empty()
             ? ""
             : "it rests on floats, atomics or other values that the prover leaves open";
}

Sentence describeObstacle(const ir::Kernel &kernel, const interpreter::Obstacle &obstacle) {
  using Cause = interpreter::Obstacle::Cause;
  Sentence where =
      obstacle.instruction ? Sentence(" on line ", kernel.positionOf(*obstacle.instruction)) : "";
  switch (obstacle.cause) {
  case Cause::BrokenAssumption:
    return "the run that was tried breaks an assumption" + where;
  case Cause::Trapped:
    return "the run that was tried traps" + where;
  case Cause::Unsupported:
    return "the run that was tried meets something unmodelled" + where;
  case Cause::UnknownValue:
    return "the run that was tried depends on an undefined or inexact value" + where;
  case Cause::WildPointer:
    return "the run that was tried follows a null or stray pointer" + where;
  case Cause::OutOfSteps:
    return "the run that would show it is too long";
  }
  llvm_unreachable("every cause is handled");
}

} // namespace

Finding describeDoubt(const ir::Kernel &kernel, const prover::Trace &trace,
                      const prover::ProofObligation &subject, const prover::Counterexample &doubt,
                      const std::optional<interpreter::Obstacle> &obstacle) {
  const auto *extent = subject.event->as<prover::Extent>();
  Remark primary = remarkAt(kernel,
                            extent != nullptr ? *kernel.objects[extent->object].covers
                                              : kernel[subject.event->instruction].location,
                            "");
  if (!subject.check)
    return {Shortfall::Unsupported, Severity::Warning,
            subject.event->as<prover::Unmodelled>()->construct + " is not modelled", primary};

  Sentence reason = "the solver could not decide it";
  std::string help = "bounds on the arguments and a launch size make the arithmetic easier: see "
                     "`requires`, `block` and `grid`";
  if (doubt.answer.isSatisfied()) {
    bool hasFence = llvm::any_of(kernel.values, [](const ir::Instruction &each) {
      return each.opcode == ir::Opcode::Fence;
    });
    reason = hasFence && subject.check == ir::Check::Race
                 ? "fences are followed only around the last ticket of a counter"
                 : blame(kernel, trace, doubt.formula);
    if (reason.empty())
      reason = obstacle ? describeObstacle(kernel, *obstacle) : "no run that was tried shows it";
    help = "if you know why it cannot happen, state that with `// gpuproof: requires ...` or "
           "`// gpuproof: assume ...`";
  }
  if (subject.hazard)
    reason = describeHazard(*subject.hazard);
  Finding finding{*subject.check, Severity::Warning,
                  "cannot rule out " + possibleFault(kernel, subject) + ": " + reason, primary};
  if (subject.otherEvent != nullptr &&
      subject.otherEvent->instruction != subject.event->instruction)
    finding.related.push_back(remarkAt(kernel, kernel[subject.otherEvent->instruction].location,
                                       "another thread may be here"));
  finding.help = help;
  return finding;
}

Finding describeSameValue(const ir::Kernel &kernel, const prover::ProofObligation &subject) {
  const std::string &object = kernel.objects[subject.event->as<prover::Access>()->object].name;
  Finding finding{ir::Check::Race, Severity::Note,
                  "several threads may write one element of '" + object + "', but the same value",
                  remarkAt(kernel, kernel[subject.event->instruction].location, "")};
  if (kernel.positionOf(subject.otherEvent->instruction) != finding.primary.position)
    finding.related.push_back(
        remarkAt(kernel, kernel[subject.otherEvent->instruction].location, "the other write"));
  finding.help = "--strict makes this an error";
  return finding;
}

} // namespace gpuproof::verify
