#include "interpreter/sync/Rendezvous.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using ir::Opcode;

/// The operands on which a group has to agree.
llvm::ArrayRef<ir::ValueId> commonOperands(const ir::Instruction &call) {
  const llvm::ArrayRef<ir::ValueId> all = call.operands;
  switch (call.opcode) {
  case Opcode::Barrier:
    return all.take_front();
  case Opcode::Collective:
    return all.drop_front(call.as<ir::Collective>().kind == ir::CollectiveKind::Agree ? 1
                                                                                      : all.size());
  case Opcode::AsyncCopy:
    return all.take_front(llvm::to_underlying(ir::op::position::AsyncCopy::token));
  default:
    return all;
  }
}

} // namespace

bool forgivesExits(const Machine &machine, const Thread &arrived) {
  // A barrier that also votes is two instructions.
  const ir::Instruction &call = machine.instructionAt(arrived);
  return llvm::any_of(machine.options.forgivingBarriers, [&](ir::ValueId barrier) {
    return &machine.kernel[barrier] == &call ||
           (call.opcode == Opcode::Collective && machine.kernel[barrier].location == call.location);
  });
}

bool hasReturnedBefore(Machine &machine, const Thread &arrived, const Thread &gone) {
  return !machine.options.strict && !wentPast(machine, arrived, gone) &&
         gone.visited.anyCommon(
             machine.flow.returnsBefore(machine.operationAt(arrived).instruction));
}

bool wentPast(const Machine &machine, const Thread &arrived, const Thread &gone) {
  const std::optional<EventId> &last = gone.lastSeen;
  return last && machine.flow.precedes(arrived.point,
                                       machine.flow.pointOf(last->instruction, last->iteration));
}

bool haveOtherArguments(const Machine &machine, const Thread &a, const Thread &b) {
  return llvm::any_of(
      llvm::zip(commonOperands(machine.instructionAt(a)), commonOperands(machine.instructionAt(b))),
      [&](const auto &operands) {
        const Value ofA = a.registers[machine.program.slots[std::get<0>(operands)]];
        const Value ofB = b.registers[machine.program.slots[std::get<1>(operands)]];
        return !ofA.unknown && !ofB.unknown && ofA.bits != ofB.bits;
      });
}

Divergence describeDivergence(Machine &machine, Divergence::Cause cause, const Thread &arrived,
                              const Thread &other) {
  using Cause = Divergence::Cause;
  Divergence fault{.cause = cause,
                   .arrived = machine.stepAt(arrived),
                   .other = other.name,
                   .members = arrived.members,
                   .otherMembers = other.members};
  if (cause == Cause::WentPast && other.lastSeen)
    fault.otherStep = machine.log.stepOf(*other.lastSeen);
  else if (cause != Cause::WentPast && cause != Cause::Exited)
    fault.otherStep = machine.stepAt(other);
  if (cause != Cause::OtherArguments && cause != Cause::OtherMask)
    fault.branch = machine.flow.findParting(arrived.branchTrace, other.branchTrace);
  return fault;
}

void reportDivergence(Machine &machine, const Divergence &fault) {
  machine.log.report(
      {fault.arrived.instruction, fault.otherStep.value_or(fault.arrived).instruction},
      [&] { return fault; });
}

} // namespace gpuproof::interpreter
