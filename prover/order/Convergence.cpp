#include "prover/order/Convergence.h"

#include "ir/EarlyReturns.h"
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
  isAbsent = isAbsent &
             (*nonArrival.point.renaming)(successorFacts(nonArrival.point.loop, call.guard.pool()));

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

/// That the thread returns before the barrier, as far as that excuses it.
Term returnsBefore(const Event &barrier, const analysis::Facts &facts, const Trace &trace,
                   const CheckOptions &options) {
  const ir::ValueId id = barrier.instruction;
  if (options.strict || llvm::is_contained(options.forgivingBarriers, id))
    return barrier.guard.pool().truth(false);
  const llvm::BitVector arms = ir::returnsBefore(facts.kernel, id, facts.flow.blockOf(id));
  Terms ways;
  for (auto [block, guard, loop] : trace.visits)
    if (arms.test(indexOf(block))) {
      // The arm leaves each loop around it.
      for (; loop != nullptr; loop = loop->parent)
        guard = loop->at(loop->last, guard);
      ways.push_back(guard);
    }
  return barrier.guard.pool().any(ways);
}

/// A thread that misses a barrier is excused if it has returned, and does nothing beyond the
/// barrier.
void checkThatThreadReturns(const ProofContext &context, const ProofObligation &obligation,
                            const NonArrival &nonArrival, Term returns) {
  const Event &barrier = *obligation.event;
  const Term isAbsent = barrier.guard & nonArrival.formula;
  const std::array<ProgramPoint, 2> points{{{barrier}, nonArrival.point}};
  if (!context.sink.wants(obligation) ||
      !context.builder.examine(isAbsent, obligation.pairing, points))
    return;
  const Term skips = successorFacts(nonArrival.point.loop, returns.pool()) & negate(returns);
  context.discharge(obligation, isAbsent & (*nonArrival.point.renaming)(skips), points);
  checkThatLaneExits(context, obligation, nonArrival);
  if (context.sink.wants(obligation))
    context.sink.tolerate(obligation);
}

void checkRendezvous(const ProofContext &context, const Event &event, Collective rendezvous,
                     Pairing pairing) {
  Participants &participants = rendezvous.participants;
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
    if (const Term returns =
            returnsBefore(event, context.facts, context.builder.trace, context.options);
        !returns.isFalse()) {
      checkThatThreadReturns(context, obligation, nonArrival, returns);
      continue;
    }
    context.discharge(obligation, event.guard & nonArrival.formula, {{event}, nonArrival.point});
    if (llvm::is_contained(context.options.forgivingBarriers, event.instruction))
      checkThatNonArrivalIsExit(context, event, nonArrival);
  }
  obligation.otherEvent = &event;
  Terms &arguments = rendezvous.arguments;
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
    const auto *barrier = event.as<Barrier>();
    if (barrier == nullptr && event.as<Collective>() == nullptr)
      continue;
    const Collective rendezvous = barrier != nullptr
                                      ? Collective{barrier->participants, {barrier->flags}}
                                      : *event.as<Collective>();
    context.discharge({ir::Check::Divergence, &event},
                      event.guard & negate(rendezvous.participants.namesCaller), {event});
    checkRendezvous(context, event, rendezvous, Pairing::WithinBlock);
    if (rendezvous.participants.kind > ir::GroupKind::Block)
      checkRendezvous(context, event, {rendezvous.participants}, Pairing::BetweenBlocks);
  }
}

llvm::SmallVector<NonArrival, 2> nonArrivalsAt(const Event &event, const Participants &participants,
                                               const ObligationBuilder &builder, Pairing pairing,
                                               Substitution &second) {
  ProgramPoint here(event, &second);
  const size_t nestBegin = loopNestOf(builder.trace, event).first;
  llvm::SmallVector<NonArrival, 2> nonArrivals;
  if (event.guard.has(differingIds(pairing)))
    nonArrivals.push_back({participants.names & negate(second(event.guard)), here,
                           event.loop != nullptr ? nestBegin : nestBegin + 1});
  for (const RolledLoop *loop = event.loop; loop != nullptr && !loop->holds(participants.formedIn);
       loop = loop->parent) {
    if (!loop->continues.has(differingIds(pairing)))
      continue;
    Term left = second(loop->last);
    Term firstWentOn = loop->at(left, loop->continues);
    nonArrivals.push_back(
        {participants.names & second(loop->entered) & less(left, loop->iteration) & firstWentOn,
         {loop->iterationEnd + 1, loop->parent, &second},
         loop->parent != nullptr ? nestBegin : loop->end});
  }
  return nonArrivals;
}

bool isSourcePresent(ObligationBuilder &builder, const Event &event, Term source) {
  const Launch &launch = builder.trace.launch;
  const Pairing pairing = Pairing::WithinBlock;
  const Term isSource = event.guard & equal(launch.rankOf(launch.other), source);
  Substitution second = launch.exchange(pairing);
  const Participants &group = std::get<Collective>(event.action).participants;
  auto spares = [&](const NonArrival &way) {
    const std::array<ProgramPoint, 2> points{{{event}, way.point}};
    return builder.refutes(event.guard & way.formula, pairing, points) ||
           builder.refutes(isSource & way.formula, pairing, points);
  };
  // Where no exit is excused, a source that does not arrive is a divergence.
  return builder.refutesAt(event, lessOrEqual(launch.threadsInBlock(), source)) &&
         builder.refutes(isSource & negate(group.names), pairing, {event}) &&
         (!group.excusesExits() ||
          llvm::all_of(nonArrivalsAt(event, group, builder, pairing, second), spares));
}

EventSet findMissedBarriers(const analysis::Facts &facts, ObligationBuilder &builder,
                            const CheckOptions &options) {
  const Pairing pairing = Pairing::WithinBlock;
  Substitution second = builder.trace.launch.exchange(pairing);
  EventSet missed;
  for (const Event &event : builder.trace.events) {
    const auto *barrier = event.as<Barrier>();
    if (barrier == nullptr)
      continue;
    const auto mayHappen = [&](const NonArrival &nonArrival) {
      return (barrier->participants.excusesExits() ||
              !returnsBefore(event, facts, builder.trace, options).isFalse()) &&
             builder.examine(event.guard & nonArrival.formula, pairing,
                             {{event}, nonArrival.point});
    };
    if (llvm::any_of(nonArrivalsAt(event, barrier->participants, builder, pairing, second),
                     mayHappen))
      missed.insert(&event);
  }
  return missed;
}

/// The guard speaks only of iterations that are reached, so the thread must also not have left a
/// loop around the barrier. The first test for that implies the second, and folds where the loop is
/// uniform.
Term otherComesTo(const Event &barrier, Substitution &other) {
  Terms holds{other(barrier.guard)};
  for (const RolledLoop *loop = barrier.loop; loop != nullptr; loop = loop->parent)
    holds.push_back(lessOrEqual(loop->last, other(loop->last)) |
                    lessOrEqual(loop->iteration, other(loop->last)));
  return barrier.guard.pool().all(holds);
}

} // namespace gpuproof::prover
