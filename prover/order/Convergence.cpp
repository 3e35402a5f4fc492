#include "prover/order/Convergence.h"

#include "prover/order/NonArrival.h"
#include "prover/trace/Participants.h"
#include "prover/trace/ProgramOrder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// An exit counts as arriving, which keeps barriers paired only if the thread meets no later one.
void checkThatNonArrivalIsExit(const ProofContext &context, const Event &barrier,
                               const NonArrival &nonArrival) {
  ObligationBuilder &builder = context.builder;
  for (const Event &later : llvm::drop_begin(builder.trace.events, nonArrival.future)) {
    if (later.as<Barrier>() == nullptr)
      continue;
    Substitution second = builder.secondThread(Pairing::WithinBlock, later.loop);
    context.discharge({ir::Check::Divergence, &barrier, &later, Pairing::WithinBlock},
                      barrier.guard & nonArrival.formula & second(later.guard),
                      {{barrier}, nonArrival.point});
  }
}

bool showsThreadToOthers(const ir::Kernel &kernel, const Event &event) {
  if (const auto *access = event.as<Access>())
    return kernel.objects[access->object].space != ir::Space::Private;
  return event.as<SafetyCondition>() == nullptr && event.as<Extent>() == nullptr;
}

/// A lane that misses a call is excused, unless it does something beyond that call.
void checkThatLaneExits(const ProofContext &context, const ProofObligation &obligation,
                        const NonArrival &nonArrival) {
  ObligationBuilder &builder = context.builder;
  const Event &call = *obligation.event;
  Term isAbsent = call.guard & nonArrival.formula;
  if (!context.sink.wants(obligation) ||
      builder.refutes(isAbsent, obligation.pairing, {{call}, nonArrival.point}))
    return;
  for (const RolledLoop *loop = nonArrival.point.loop; loop != nullptr; loop = loop->parent)
    isAbsent = isAbsent & (*nonArrival.point.renaming)(successorFacts(*loop, 1));

  llvm::DenseSet<std::tuple<Term, const RolledLoop *, unsigned>> asked;
  for (const Event &later : llvm::drop_begin(builder.trace.events, nonArrival.future)) {
    if (!showsThreadToOthers(context.facts.kernel, later) ||
        !asked.insert({later.guard, later.loop, &later > &call ? 1 : 0}).second)
      continue;
    Substitution second = builder.secondThread(Pairing::WithinBlock, later.loop);
    Term isBeyond = precedes(call, {later, &second}) & second(later.guard);
    for (const RolledLoop *loop = later.loop; loop != nullptr; loop = loop->parent)
      isBeyond = isBeyond & second(lessOrEqual(loop->iteration, loop->last));
    context.discharge(obligation, isAbsent & isBeyond,
                      {{call}, nonArrival.point, {later, &second}});
  }
}

/// Who meets at the event, and what they must agree on.
std::optional<Collective> meetingOf(const Event &event) {
  if (const auto *call = event.as<Collective>())
    return *call;
  if (const auto *barrier = event.as<Barrier>())
    return Collective{barrier->participants, {barrier->flags}};
  return std::nullopt;
}

void checkMeeting(const ProofContext &context, const Event &event, Collective meeting,
                  Pairing pairing) {
  Participants &participants = meeting.participants;
  if (participants.kind == ir::GroupKind::Cluster && pairing == Pairing::WithinBlock)
    participants = allOf(context.builder.trace.launch, ir::GroupKind::Block);
  Substitution second = context.builder.trace.launch.exchange(pairing);
  ProofObligation obligation{ir::Check::Divergence, &event, nullptr, pairing};
  for (const NonArrival &nonArrival :
       nonArrivalsAt(event, participants, context.builder, pairing, second)) {
    if (participants.excusesExits()) {
      checkThatLaneExits(context, obligation, nonArrival);
      continue;
    }
    context.discharge(obligation, event.guard & nonArrival.formula, {{event}, nonArrival.point});
    if (llvm::is_contained(context.options.forgivingBarriers, event.instruction))
      checkThatNonArrivalIsExit(context, event, nonArrival);
  }
  obligation.otherEvent = &event;
  Terms &arguments = meeting.arguments;
  if (participants.members)
    arguments.push_back(participants.members);
  for (Term &argument : arguments)
    argument = equal(argument, second(argument));
  context.discharge(obligation,
                    event.guard & participants.names & second(event.guard) &
                        negate(event.guard.pool().all(arguments)),
                    {{event}, {event, &second}});
}

} // namespace

void checkConvergence(const ProofContext &context) {
  for (const Event &event : context.builder.trace.events) {
    std::optional<Collective> meeting = meetingOf(event);
    if (!meeting)
      continue;
    context.discharge({ir::Check::Divergence, &event},
                      event.guard & negate(meeting->participants.namesCaller), {event});
    checkMeeting(context, event, *meeting, Pairing::WithinBlock);
    if (meeting->participants.kind > ir::GroupKind::Block)
      checkMeeting(context, event, {meeting->participants}, Pairing::BetweenBlocks);
  }
}

} // namespace gpuproof::prover
