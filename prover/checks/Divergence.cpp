// The threads that a barrier, collective, copy or wait names must meet it in the same iterations,
// with the same arguments.
#include "prover/checks/Absences.h"
#include "prover/checks/Checks.h"
#include "prover/checks/Order.h"
#include "prover/checks/Phases.h"
#include "prover/encode/Teams.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// An exit counts as arriving, which keeps barriers paired only if the thread meets no later one.
void checkThatAbsenceIsExit(const CheckInput &input, const Event &barrier, const Absence &absence) {
  Inquiry &inquiry = input.inquiry;
  for (const Event &later : llvm::drop_begin(inquiry.trace.events, absence.future)) {
    if (later.as<Barrier>() == nullptr)
      continue;
    Substitution second = inquiry.secondThread(Pairing::WithinBlock, later.loop);
    input.ask({ir::Check::Divergence, &barrier, &later, Pairing::WithinBlock},
              barrier.guard & absence.formula & second(later.guard),
              {Inquiry::at(barrier), absence.viewpoint});
  }
}

bool showsThreadToOthers(const ir::Kernel &kernel, const Event &event) {
  if (const auto *access = event.as<Access>())
    return kernel.objects[access->object].space != ir::Space::Private;
  return event.as<Obligation>() == nullptr && event.as<Extent>() == nullptr;
}

/// A lane that misses a call is excused, unless it does something beyond that call.
void checkThatLaneExits(const CheckInput &input, const Subject &subject, const Absence &absence) {
  Inquiry &inquiry = input.inquiry;
  const Event &call = *subject.event;
  Term isAbsent = call.guard & absence.formula;
  if (!input.listener.wants(subject) ||
      inquiry.refutes(isAbsent, subject.pairing, {Inquiry::at(call), absence.viewpoint}))
    return;
  for (const RolledLoop *loop = absence.viewpoint.loop; loop != nullptr; loop = loop->parent)
    isAbsent = isAbsent & (*absence.viewpoint.renaming)(successorFacts(*loop, 1));

  llvm::DenseSet<std::tuple<Term, const RolledLoop *, unsigned>> asked;
  for (const Event &later : llvm::drop_begin(inquiry.trace.events, absence.future)) {
    if (!showsThreadToOthers(input.facts.kernel, later) ||
        !asked.insert({later.guard, later.loop, &later > &call ? 1 : 0}).second)
      continue;
    Substitution second = inquiry.secondThread(Pairing::WithinBlock, later.loop);
    Term isBeyond = precedes(call, later, second) & second(later.guard);
    for (const RolledLoop *loop = later.loop; loop != nullptr; loop = loop->parent)
      isBeyond = isBeyond & second(lessOrEqual(loop->iteration, loop->last));
    input.ask(subject, isAbsent & isBeyond,
              {Inquiry::at(call), absence.viewpoint, Inquiry::at(later, &second)});
  }
}

/// Who meets at the event, and what they must agree on.
std::optional<Collective> meetingOf(const Event &event, const Launch &launch) {
  if (const auto *call = event.as<Collective>())
    return *call;
  if (const auto *barrier = event.as<Barrier>())
    return Collective{barrier->party, {barrier->flags}};
  if (const auto *copy = event.as<Copy>())
    return Collective{wholeParty(launch, ir::GroupKind::Block), copy->arguments};
  if (const auto *wait = event.as<Wait>())
    return Collective{wholeParty(launch, ir::GroupKind::Block), wait->events};
  return std::nullopt;
}

void checkMeeting(const CheckInput &input, const Event &event, Collective meeting,
                  Pairing pairing) {
  Party &party = meeting.party;
  if (party.team == ir::GroupKind::Cluster && pairing == Pairing::WithinBlock)
    party = wholeParty(input.inquiry.trace.launch, ir::GroupKind::Block);
  Substitution second = input.inquiry.trace.launch.exchange(pairing);
  Subject subject{ir::Check::Divergence, &event, nullptr, pairing};
  for (const Absence &absence : absencesFrom(event, party, input.inquiry, pairing, second)) {
    if (party.excusesExits()) {
      checkThatLaneExits(input, subject, absence);
      continue;
    }
    input.ask(subject, event.guard & absence.formula, {Inquiry::at(event), absence.viewpoint});
    if (llvm::is_contained(input.options.forgivingBarriers, event.instruction))
      checkThatAbsenceIsExit(input, event, absence);
  }
  subject.otherEvent = &event;
  Terms &arguments = meeting.arguments;
  if (party.members)
    arguments.push_back(party.members);
  for (Term &argument : arguments)
    argument = equal(argument, second(argument));
  input.ask(subject,
            event.guard & party.names & second(event.guard) &
                negate(event.guard.pool().all(arguments)),
            {Inquiry::at(event), Inquiry::at(event, &second)});
}

bool isSourcePresent(Inquiry &inquiry, const Event &event, const Collective &shuffle) {
  const Launch &launch = inquiry.trace.launch;
  const Pairing pairing = Pairing::WithinBlock;
  const Viewpoint here = Inquiry::at(event);
  const Term isSource = event.guard & equal(launch.rankOf(launch.other), shuffle.source);
  Substitution second = launch.exchange(pairing);
  return inquiry.refutes(event.guard & lessOrEqual(launch.threadsInBlock(), shuffle.source),
                         std::nullopt, here) &&
         inquiry.refutes(isSource & negate(shuffle.party.names), pairing, here) &&
         // Where no exit is excused, an absence is a fault of its own.
         (!shuffle.party.excusesExits() ||
          llvm::all_of(absencesFrom(event, shuffle.party, inquiry, pairing, second),
                       [&](const Absence &absence) {
                         const std::array viewpoints{here, absence.viewpoint};
                         return inquiry.refutes(event.guard & absence.formula, pairing,
                                                viewpoints) ||
                                inquiry.refutes(isSource & absence.formula, pairing, viewpoints);
                       }));
}

} // namespace

void checkDivergence(const CheckInput &input) {
  for (const Event &event : input.inquiry.trace.events) {
    std::optional<Collective> meeting = meetingOf(event, input.inquiry.trace.launch);
    if (!meeting)
      continue;
    input.ask({ir::Check::Divergence, &event}, event.guard & negate(meeting->party.namesCaller),
              Inquiry::at(event));
    checkMeeting(input, event, *meeting, Pairing::WithinBlock);
    if (meeting->party.team > ir::GroupKind::Block)
      checkMeeting(input, event, {meeting->party}, Pairing::BetweenBlocks);
  }
}

void checkPhases(const CheckInput &input, const Phases &phases) {
  if (const std::optional<Phases::Flaw> &flaw = phases.flaw()) {
    // Every attempt asks this as one question, since its parts differ from trace to trace.
    const Subject subject{.check = ir::Check::Divergence,
                          .event = phases.firstUse(),
                          .pairing = Pairing::WithinBlockOrSame,
                          .reason = flaw->reason};
    if (input.listener.wants(subject))
      input.listener.suspect(subject, flaw->doubt);
  }
}

bool mayMeetAtDifferentBarriers(const analysis::Facts &facts, Inquiry &inquiry) {
  llvm::SmallVector<const Event *> earlier;
  for (const Event &event : inquiry.trace.events) {
    if (!facts.kernel[event.instruction].has<ir::Unaligned>() || !event.guard.has(tag::Thread) ||
        llvm::any_of(earlier, [&](const Event *other) { return other->guard == event.guard; }))
      continue;
    Substitution second = inquiry.secondThread(Pairing::WithinBlock, event.loop);
    for (const Event *other : earlier)
      if (((other->guard & event.guard).isFalse() ||
           facts.flow.areExclusive(facts.flow.blockOf(other->instruction),
                                   facts.flow.blockOf(event.instruction))) &&
          !inquiry.refutes(
              other->guard & inSameIterations(*other, event, second) & second(event.guard),
              Pairing::WithinBlock, {Inquiry::at(*other), Inquiry::at(event, &second)}))
        return true;
    earlier.push_back(&event);
  }
  return false;
}

std::vector<ir::ValueId> findDoubtfulShuffles(Inquiry &inquiry) {
  std::vector<ir::ValueId> doubtful;
  for (const Event &event : inquiry.trace.events)
    if (const auto *call = event.as<Collective>();
        call != nullptr && call->source && !llvm::is_contained(doubtful, event.instruction) &&
        !isSourcePresent(inquiry, event, *call))
      doubtful.push_back(event.instruction);
  return doubtful;
}

} // namespace gpuproof::prover
