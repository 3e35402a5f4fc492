// The rules for using copies and their events.
#include "prover/checks/Checks.h"
#include "prover/checks/Transfers.h"
#include "prover/checks/Waits.h"

namespace gpuproof::prover {
namespace {

/// An event that a copy or wait is given, and when that must be live.
struct Use {
  const Event *user;
  Term event;
  Term guard;
};

/// Some thread must wait for it before the block exits.
void checkThatTransferEnds(const CheckInput &input, Phases &phases, const Event &transfer) {
  const Trace &trace = input.inquiry.trace;
  TermPool &pool = transfer.guard.pool();
  Terms holds{transfer.guard};
  for (const RolledLoop *loop = transfer.loop; loop != nullptr; loop = loop->parent)
    holds.push_back(successorFacts(*loop, 1));
  std::deque<Substitution> renamings;
  llvm::SmallVector<Viewpoint> viewpoints{Inquiry::at(transfer), {EndOfThread, nullptr}};
  if (accessOf(transfer).transfer->kind.completion == ir::Completion::Phase) {
    for (const Phases::Report &report : phases.reportsOf(transfer)) {
      const Term awaited = phases.awaitedAtEnd(report.site);
      holds.push_back(implies(report.goesThere, lessOrEqual(awaited, report.phase)));
      for (const Integer rank : phases.sampleWaiters(report.site)) {
        Substitution &waiter = renamings.emplace_back(trace.launch.atRank(pool.constant(rank)));
        holds.push_back(implies(report.goesThere, lessOrEqual(waiter(awaited), report.phase)));
        viewpoints.push_back({EndOfThread, nullptr, &waiter});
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
        viewpoints.push_back({loop.iterationEnd, &loop, &whole});
      }
  }
  input.ask({.check = ir::Check::Async,
             .event = &transfer,
             .reason = "it may still be in flight when its block exits"},
            pool.all(holds), viewpoints);
}

} // namespace

void checkEvents(const CheckInput &input) {
  std::vector<Use> uses;
  for (const Event &user : input.inquiry.trace.events) {
    if (const auto *copy = user.as<Copy>())
      uses.push_back({&user, copy->given, user.guard & negate(equal(copy->given, 0))});
    else if (const auto *wait = user.as<Wait>())
      for (Term event : wait->events)
        uses.push_back({&user, event, user.guard});
  }
  for (const Use &use : uses) {
    // Nothing but a copy makes a number in this range.
    Subject subject{ir::Check::Async, use.user};
    input.ask(subject, use.guard & negate(within(use.event, EventNumbers)), Inquiry::at(*use.user));

    for (const Use &release : uses) {
      if (release.user->as<Wait>() == nullptr || use.guard.isFalse())
        continue;
      Substitution later;
      for (const RolledLoop *loop = use.user->loop; loop != nullptr; loop = loop->parent)
        later.set(loop->iteration, loop->otherIteration);
      input.ask(subject,
                precedes(*release.user, *use.user, later) & release.guard & later(use.guard) &
                    equal(release.event, later(use.event)),
                {Inquiry::at(*release.user), Inquiry::at(*use.user, &later)});
    }
  }
}

void checkCopies(const CheckInput &input) {
  for (const Event &event : input.inquiry.trace.events)
    if (const auto *copy = event.as<Copy>()) {
      Subject subject{ir::Check::Async, &event};
      input.ask(subject, event.guard & copy->hasZeroStride, Inquiry::at(event));
      input.ask(subject, event.guard & isInFlight(input.inquiry.trace, event, copy->event, nullptr),
                Inquiry::at(event));
    }
}

void checkCompletions(const CheckInput &input, Phases &phases) {
  for (const Event &event : input.inquiry.trace.events) {
    if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && !arrival->mayComplete)
      input.ask({.check = ir::Check::Async,
                 .event = &event,
                 .reason = "an arrival that is marked noComplete may end its phase"},
                event.guard & phases.mayComplete(event), Inquiry::at(event));
    if (const auto *access = event.as<Access>();
        access != nullptr && access->transfer &&
        input.facts.kernel.objects[access->object].space == ir::Space::Shared &&
        access->transfer->kind.mustEndWithBlock(/*isSource=*/!access->writes))
      checkThatTransferEnds(input, phases, event);
  }
}

} // namespace gpuproof::prover
