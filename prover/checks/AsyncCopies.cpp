// The rules for using copies and their events.
#include "prover/checks/Checks.h"
#include "prover/order/CopyEventRule.h"
#include "prover/order/CopyGroupRule.h"

namespace gpuproof::prover {
namespace {

/// An event that a copy or wait is given, and when that must be live.
struct Use {
  const Event *user;
  Term event;
  Term guard;
};

/// Some thread must wait for it before the block exits.
void checkThatTransferEnds(const ProofContext &context, Phases &phases, const Event &transfer) {
  const Trace &trace = context.builder.trace;
  TermPool &pool = transfer.guard.pool();
  Terms holds{transfer.guard};
  for (const RolledLoop *loop = transfer.loop; loop != nullptr; loop = loop->parent)
    holds.push_back(successorFacts(*loop, 1));
  std::deque<Substitution> renamings;
  llvm::SmallVector<ProgramPoint> points{ObligationBuilder::at(transfer), {EndOfThread, nullptr}};
  if (accessOf(transfer).transfer->kind.completion == ir::Completion::Phase) {
    for (const Phases::Report &report : phases.reportsOf(transfer)) {
      const Term awaited = phases.awaitedAtEnd(report.site);
      holds.push_back(implies(report.goesThere, lessOrEqual(awaited, report.phase)));
      for (const Integer rank : phases.sampleWaiters(report.site)) {
        Substitution &waiter = renamings.emplace_back(trace.launch.atRank(pool.constant(rank)));
        holds.push_back(implies(report.goesThere, lessOrEqual(waiter(awaited), report.phase)));
        points.push_back({EndOfThread, nullptr, &waiter});
      }
    }
  } else {
    holds.push_back(outlastsAllWaits(trace, transfer));
    // The last wait of a loop is in its last whole iteration, so the invariants are needed there.
    for (const RolledLoop &loop : trace.loops)
      if (loop.parent == nullptr && !loop.recurrences.empty()) {
        Substitution &whole = renamings.emplace_back(
            loop.iteration, ite(atLeast(loop.last, 1), loop.last - 1, pool.constant(0)));
        holds.push_back(implies(loop.entered, whole(successorFacts(loop, 1))));
        points.push_back({loop.iterationEnd, &loop, &whole});
      }
  }
  context.discharge(
      {.check = ir::Check::Async, .event = &transfer, .hazard = Hazard::CopyInFlightAtExit},
      pool.all(holds), points);
}

} // namespace

void checkEvents(const ProofContext &context) {
  std::vector<Use> uses;
  for (const Event &user : context.builder.trace.events) {
    if (const auto *copy = user.as<Copy>())
      uses.push_back({&user, copy->given, user.guard & negate(equal(copy->given, 0))});
    else if (const auto *wait = user.as<WaitEvents>())
      for (Term event : wait->events)
        uses.push_back({&user, event, user.guard});
  }
  for (const Use &use : uses) {
    // Nothing but a copy makes a number in this range.
    ProofObligation obligation{ir::Check::Async, use.user};
    context.discharge(obligation, use.guard & negate(within(use.event, EventNumbers)),
                      ObligationBuilder::at(*use.user));

    for (const Use &release : uses) {
      if (release.user->as<WaitEvents>() == nullptr || use.guard.isFalse())
        continue;
      Substitution later;
      for (const RolledLoop *loop = use.user->loop; loop != nullptr; loop = loop->parent)
        later.set(loop->iteration, loop->otherIteration);
      context.discharge(
          obligation,
          precedes(*release.user, *use.user, later) & release.guard & later(use.guard) &
              equal(release.event, later(use.event)),
          {ObligationBuilder::at(*release.user), ObligationBuilder::at(*use.user, &later)});
    }
  }
}

void checkAsyncCopies(CheckContext &context) {
  Phases &phases = context.happensBefore();
  for (const Event &event : context.builder.trace.events)
    if (const auto *copy = event.as<Copy>()) {
      ProofObligation obligation{ir::Check::Async, &event};
      context.discharge(obligation, event.guard & copy->hasZeroStride,
                        ObligationBuilder::at(event));
      context.discharge(
          obligation, event.guard & isInFlight(context.builder.trace, event, copy->event, nullptr),
          ObligationBuilder::at(event));
    }
  for (const Event &event : context.builder.trace.events) {
    if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && !arrival->mayComplete)
      context.discharge(
          {.check = ir::Check::Async, .event = &event, .hazard = Hazard::NoCompleteEndsPhase},
          event.guard & phases.mayComplete(event), ObligationBuilder::at(event));
    if (const auto *access = event.as<Access>();
        access != nullptr && access->transfer &&
        context.facts.kernel.objects[access->object].space == ir::Space::Shared &&
        access->transfer->kind.mustEndWithBlock(/*isSource=*/!access->writes))
      checkThatTransferEnds(context, phases, event);
  }
}

} // namespace gpuproof::prover
