// The checks whose obligations each concern one event of one thread.
#include "prover/checks/Checks.h"
#include "prover/trace/History.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

Term liesOutside(const Access &access, const ProofContext &context) {
  const Term halo = context.builder.trace.halos[access.object];
  Term isBefore = atMost(halo ? access.offset + halo : access.offset, -1);
  if (access.owner)
    isBefore = isBefore | atMost(access.owner, -1) |
               lessOrEqual(context.builder.trace.launch.blocksInCluster(), access.owner);
  if (Term size = context.builder.trace.sizes[access.object])
    return isBefore | less(size, access.offset + access.bytes);
  bool hasStart = halo || context.facts.kernel.objects[access.object].space == ir::Space::Shared;
  return hasStart ? isBefore : access.offset.pool().truth(false);
}

} // namespace

void checkPeers(CheckContext &context) {
  const Trace &trace = context.builder.trace;
  auto spansCluster = [](const Event &event) {
    const auto *barrier = event.as<Barrier>();
    return barrier != nullptr && barrier->participants.kind >= ir::GroupKind::Cluster;
  };
  for (const Event &event : trace.events) {
    const auto *access = event.as<Access>();
    if (access == nullptr || !access->owner)
      continue;
    TermPool &pool = event.guard.pool();
    const Term mayBeEarly = holdsOfRecent(trace, event, [&](const Event &earlier) {
      return spansCluster(earlier) ? pool.truth(false) : Term();
    });
    Term mayBeLate = pool.truth(true);
    for (const Event &later : llvm::drop_begin(trace.events, trace.positionOf(event)))
      if (spansCluster(later) && commonLoop(later.loop, event.loop) == later.loop)
        mayBeLate = mayBeLate & negate(later.guard);
    const Term isOwn = equal(access->owner, trace.launch.blockRankOf(trace.launch.self));
    context.discharge({.check = ir::Check::Race, .event = &event, .hazard = Hazard::PeerNotRunning},
                      event.guard & negate(isOwn) & (mayBeEarly | mayBeLate), {event});
  }
}

void checkSingleThread(CheckContext &context) {
  for (const Event &event : context.builder.trace.events)
    if (const auto *access = event.as<Access>())
      context.discharge({ir::Check::Bounds, &event}, event.guard & liesOutside(*access, context),
                        {event});
    else if (const auto *condition = event.as<SafetyCondition>())
      context.discharge({condition->check, &event}, event.guard & negate(condition->holds),
                        {event});
    else if (event.as<Unmodelled>() != nullptr)
      context.discharge({std::nullopt, &event}, event.guard, {event});
}

void checkAsyncCopies(CheckContext &context) {
  HappensBefore &order = context.happensBefore();
  for (const Event &event : context.builder.trace.events) {
    if (const auto *issue = event.as<IssueCopy>())
      context.discharge({ir::Check::Async, &event}, event.guard & issue->hasZeroStride, {event});
    if (event.as<Access>() == nullptr)
      order.checkCompletion(context, event);
  }
}

} // namespace gpuproof::prover
