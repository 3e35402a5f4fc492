// The threads that a barrier, collective, copy or wait names must meet it in the same iterations,
// with the same arguments.
#include "prover/checks/Checks.h"
#include "prover/order/NonArrival.h"
#include "prover/order/Phases.h"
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
                      {ObligationBuilder::at(barrier), nonArrival.point});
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
      builder.refutes(isAbsent, obligation.pairing,
                      {ObligationBuilder::at(call), nonArrival.point}))
    return;
  for (const RolledLoop *loop = nonArrival.point.loop; loop != nullptr; loop = loop->parent)
    isAbsent = isAbsent & (*nonArrival.point.renaming)(successorFacts(*loop, 1));

  llvm::DenseSet<std::tuple<Term, const RolledLoop *, unsigned>> asked;
  for (const Event &later : llvm::drop_begin(builder.trace.events, nonArrival.future)) {
    if (!showsThreadToOthers(context.facts.kernel, later) ||
        !asked.insert({later.guard, later.loop, &later > &call ? 1 : 0}).second)
      continue;
    Substitution second = builder.secondThread(Pairing::WithinBlock, later.loop);
    Term isBeyond = precedes(call, later, second) & second(later.guard);
    for (const RolledLoop *loop = later.loop; loop != nullptr; loop = loop->parent)
      isBeyond = isBeyond & second(lessOrEqual(loop->iteration, loop->last));
    context.discharge(
        obligation, isAbsent & isBeyond,
        {ObligationBuilder::at(call), nonArrival.point, ObligationBuilder::at(later, &second)});
  }
}

/// Who meets at the event, and what they must agree on.
std::optional<Collective> meetingOf(const Event &event, const Launch &launch) {
  if (const auto *call = event.as<Collective>())
    return *call;
  if (const auto *barrier = event.as<Barrier>())
    return Collective{barrier->participants, {barrier->flags}};
  if (const auto *copy = event.as<Copy>())
    return Collective{allOf(launch, ir::GroupKind::Block), copy->arguments};
  if (const auto *wait = event.as<WaitEvents>())
    return Collective{allOf(launch, ir::GroupKind::Block), wait->events};
  return std::nullopt;
}

void checkMeeting(const ProofContext &context, const Event &event, Collective meeting,
                  Pairing pairing) {
  Participants &participants = meeting.participants;
  if (participants.team == ir::GroupKind::Cluster && pairing == Pairing::WithinBlock)
    participants = allOf(context.builder.trace.launch, ir::GroupKind::Block);
  Substitution second = context.builder.trace.launch.exchange(pairing);
  ProofObligation obligation{ir::Check::Divergence, &event, nullptr, pairing};
  for (const NonArrival &nonArrival :
       nonArrivalsAt(event, participants, context.builder, pairing, second)) {
    if (participants.excusesExits()) {
      checkThatLaneExits(context, obligation, nonArrival);
      continue;
    }
    context.discharge(obligation, event.guard & nonArrival.formula,
                      {ObligationBuilder::at(event), nonArrival.point});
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
                    {ObligationBuilder::at(event), ObligationBuilder::at(event, &second)});
}

bool isSourcePresent(ObligationBuilder &builder, const Event &event, const Collective &shuffle) {
  const Launch &launch = builder.trace.launch;
  const Pairing pairing = Pairing::WithinBlock;
  const ProgramPoint here = ObligationBuilder::at(event);
  const Term isSource = event.guard & equal(launch.rankOf(launch.other), shuffle.source);
  Substitution second = launch.exchange(pairing);
  return builder.refutes(event.guard & lessOrEqual(launch.threadsInBlock(), shuffle.source),
                         std::nullopt, here) &&
         builder.refutes(isSource & negate(shuffle.participants.names), pairing, here) &&
         // Where no exit is excused, an absence is a fault of its own.
         (!shuffle.participants.excusesExits() ||
          llvm::all_of(nonArrivalsAt(event, shuffle.participants, builder, pairing, second),
                       [&](const NonArrival &nonArrival) {
                         const std::array points{here, nonArrival.point};
                         return builder.refutes(event.guard & nonArrival.formula, pairing,
                                                points) ||
                                builder.refutes(isSource & nonArrival.formula, pairing, points);
                       }));
}

} // namespace

void checkConvergence(const ProofContext &context) {
  for (const Event &event : context.builder.trace.events) {
    std::optional<Collective> meeting = meetingOf(event, context.builder.trace.launch);
    if (!meeting)
      continue;
    context.discharge({ir::Check::Divergence, &event},
                      event.guard & negate(meeting->participants.namesCaller),
                      ObligationBuilder::at(event));
    checkMeeting(context, event, *meeting, Pairing::WithinBlock);
    if (meeting->participants.team > ir::GroupKind::Block)
      checkMeeting(context, event, {meeting->participants}, Pairing::BetweenBlocks);
  }
}

void checkPhases(const ProofContext &context, const Phases &phases) {
  if (const std::optional<Phases::Flaw> &flaw = phases.flaw()) {
    // Every attempt asks this as one question, since its parts differ from trace to trace.
    const ProofObligation obligation{.check = ir::Check::Divergence,
                                     .event = phases.firstUse(),
                                     .pairing = Pairing::WithinBlockOrSame,
                                     .hazard = flaw->hazard};
    if (context.sink.wants(obligation))
      context.sink.suspect(obligation, flaw->counterexample);
  }
}

bool mayMeetAtDifferentBarriers(const analysis::Facts &facts, ObligationBuilder &builder) {
  llvm::SmallVector<const Event *> earlier;
  for (const Event &event : builder.trace.events) {
    if (!facts.kernel[event.instruction].has<ir::Unaligned>() || !event.guard.has(tag::Thread) ||
        llvm::any_of(earlier, [&](const Event *other) { return other->guard == event.guard; }))
      continue;
    Substitution second = builder.secondThread(Pairing::WithinBlock, event.loop);
    for (const Event *other : earlier)
      if (((other->guard & event.guard).isFalse() ||
           facts.flow.areExclusive(facts.flow.blockOf(other->instruction),
                                   facts.flow.blockOf(event.instruction))) &&
          !builder.refutes(other->guard & inSameIterations(*other, event, second) &
                               second(event.guard),
                           Pairing::WithinBlock,
                           {ObligationBuilder::at(*other), ObligationBuilder::at(event, &second)}))
        return true;
    earlier.push_back(&event);
  }
  return false;
}

std::vector<ir::ValueId> findDoubtfulShuffles(ObligationBuilder &builder) {
  std::vector<ir::ValueId> doubtful;
  for (const Event &event : builder.trace.events)
    if (const auto *call = event.as<Collective>();
        call != nullptr && call->source && !llvm::is_contained(doubtful, event.instruction) &&
        !isSourcePresent(builder, event, *call))
      doubtful.push_back(event.instruction);
  return doubtful;
}

} // namespace gpuproof::prover
