#include "prover/checks/Checks.h"
#include "prover/checks/History.h"
#include "prover/checks/Order.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

Term liesOutside(const Access &access, const CheckInput &input) {
  Term isBefore = atMost(access.offset, -1);
  if (access.owner)
    isBefore = isBefore | atMost(access.owner, -1) |
               lessOrEqual(input.inquiry.trace.launch.blocksInCluster(), access.owner);
  if (Term size = input.inquiry.trace.sizes[access.object])
    return isBefore | less(size, access.offset + access.bytes);
  bool hasStart = input.facts.kernel.objects[access.object].space == ir::Space::Shared;
  return hasStart ? isBefore : access.offset.pool().truth(false);
}

} // namespace

void checkPeers(const CheckInput &input) {
  const Trace &trace = input.inquiry.trace;
  auto spansCluster = [](const Event &event) {
    const auto *barrier = event.as<Barrier>();
    return barrier != nullptr && barrier->party.team >= ir::GroupKind::Cluster;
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
    for (const Event &later : llvm::drop_begin(trace.events, input.inquiry.positionOf(event)))
      if (spansCluster(later) && commonLoop(later.loop, event.loop) == later.loop)
        mayBeLate = mayBeLate & negate(later.guard);
    const Term isOwn = equal(access->owner, trace.launch.blockRankOf(trace.launch.self));
    input.ask({.check = ir::Check::Race,
               .event = &event,
               .reason = "the block that owns it may not be running"},
              event.guard & negate(isOwn) & (mayBeEarly | mayBeLate), Inquiry::at(event));
  }
}

void checkObligations(const CheckInput &input) {
  for (const Event &event : input.inquiry.trace.events) {
    Viewpoint here = Inquiry::at(event);
    if (const auto *access = event.as<Access>())
      input.ask({ir::Check::Bounds, &event}, event.guard & liesOutside(*access, input), here);
    else if (const auto *obligation = event.as<Obligation>())
      input.ask({obligation->check, &event}, event.guard & negate(obligation->holds), here);
    else if (event.as<Unmodelled>() != nullptr)
      input.ask({std::nullopt, &event}, event.guard, here);
  }
}

} // namespace gpuproof::prover
