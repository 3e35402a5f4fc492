#include "prover/order/LastBlockRule.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

bool ordersGlobalMemory(Term flags) {
  return (flags.constant().value_or(0) & ir::FenceGlobal) != 0;
}

template <bool (*HasOrder)(ir::MemoryOrder)> bool isDeviceFence(const Event &event) {
  const auto *fence = event.as<Fence>();
  return fence != nullptr && ordersGlobalMemory(fence->flags) &&
         fence->ordering.scope == ir::Scope::Device && HasOrder(fence->ordering.order);
}

bool isBlockBarrier(const Event &event) {
  const auto *barrier = event.as<Barrier>();
  return barrier != nullptr && !hasMembers(barrier->participants.team) &&
         ordersGlobalMemory(barrier->flags);
}

/// Whether nothing else changes the counter before the draw. A later plain write follows all draws,
/// or races with one.
bool hasCounterToItself(const Trace &trace, const Event &draw) {
  return llvm::all_of(trace.events, [&](const Event &event) {
    const auto *access = event.as<Access>();
    return access == nullptr || !access->writes || access->object != accessOf(draw).object ||
           &event == &draw || (&event > &draw && !access->atomicScope && !access->isAsynchronous());
  });
}

Term contentsAtLaunch(const Trace &trace, const Access &access) {
  for (const auto &[symbol, contents] : trace.contents)
    if (contents.object == access.object && contents.isAtLaunch &&
        Integer{contents.bytes} == access.bytes)
      return access.offset.pool().apply(symbol, {access.offset});
  return {};
}

} // namespace

LastBlock::LastBlock(ObligationBuilder &builder, const ir::Kernel &kernel,
                     const analysis::ObjectSet &racy)
    : kernel(kernel), trace(builder.trace) {
  const Launch &launch = trace.launch;
  for (const Event &event : trace.events) {
    const auto *access = event.as<Access>();
    if (access == nullptr || !access->ticket || event.loop != nullptr ||
        access->atomicScope != ir::Scope::Device || racy.test(indexOf(access->object)) ||
        kernel.objects[access->object].space != ir::Space::Global ||
        (!access->limit && access->amount.constant() != 1) || !hasCounterToItself(trace, event))
      continue;
    const Term start = contentsAtLaunch(trace, *access);
    if (!start)
      continue;
    Draw draw{&event,
              builder.refutes(event.guard & atLeast(launch.rankOf(launch.self), 1), std::nullopt,
                              ObligationBuilder::at(event)),
              Term()};
    Term tickets = launch.gridSize[0] * launch.gridSize[1] * launch.gridSize[2];
    if (!draw.isPerBlock)
      tickets = tickets * launch.threadsInBlock();

    const Integer modulus = twoTo(8 * access->bytes);
    Term isLast = event.guard & atMost(tickets, modulus) &
                  equal(mod(access->ticket - start, modulus), tickets - 1);
    if (access->limit)
      isLast = isLast & equal(start, 0) & lessOrEqual(tickets - 1, access->limit) &
               start.pool().truth(!access->limit.has(tag::Varying));
    draw.isLast = inDrawer(draw, isLast);
    draws.push_back(draw);
  }
}

Term LastBlock::inDrawer(const Draw &draw, Term term) const {
  return draw.isPerBlock ? trace.launch.atRank(term.pool().constant(0))(term) : term;
}

/// That the thread passes such an event between the two, outside all loops.
Term LastBlock::passes(const Event &from, const Event &to, bool (*isOfKind)(const Event &)) {
  Terms guards;
  for (const Event &event : llvm::ArrayRef(&from, &to).drop_front())
    if (event.loop == nullptr && isOfKind(event))
      guards.push_back(event.guard);
  return from.guard.pool().any(guards);
}

Term LastBlock::isReleased(const Event &access, const Draw &draw) const {
  const Event &atomic = *draw.event;
  auto isFencedAfter = [&](const Event &event) {
    return atomic.guard & (passes(event, atomic, isDeviceFence<ir::releases>) |
                           atomic.guard.pool().truth(releases(accessOf(atomic).order)));
  };
  // The draws themselves are ordered by the counter.
  if (&access == &atomic)
    return atomic.guard;
  Terms ways{isFencedAfter(access)};
  for (const Event &event : llvm::ArrayRef(&access, &atomic))
    if (event.loop == nullptr && isBlockBarrier(event))
      ways.push_back(event.guard & inDrawer(draw, isFencedAfter(event)));
  return atomic.guard.pool().any(ways);
}

Term LastBlock::isAcquired(const Event &access, const Draw &draw) const {
  const Event &atomic = *draw.event;
  auto isFencedBefore = [&](const Event &event) {
    return atomic.guard & (passes(atomic, event, isDeviceFence<ir::acquires>) |
                           atomic.guard.pool().truth(acquires(accessOf(atomic).order)));
  };
  Terms ways{isFencedBefore(access)};
  for (const Event &event : llvm::ArrayRef(&atomic, &access))
    if (event.loop == nullptr && isBlockBarrier(event))
      ways.push_back(event.guard & inDrawer(draw, isFencedBefore(event)));
  return draw.isLast & atomic.guard.pool().any(ways);
}

Term LastBlock::orders(const Event &from, Substitution &fromView, const Event &to,
                       Substitution &toView) const {
  if (kernel.objects[accessOf(from).object].space != ir::Space::Global)
    return from.guard.pool().truth(false);
  Terms ways;
  for (const Draw &draw : draws)
    if (draw.event < &from && draw.event < &to)
      // No run has two blocks that are both the last.
      ways.push_back(fromView(draw.isLast) & toView(draw.isLast));
    else if (&from <= draw.event && draw.event < &to && !accessOf(from).isAsynchronous() &&
             !accessOf(to).copyEvent)
      ways.push_back(fromView(isReleased(from, draw)) & toView(isAcquired(to, draw)));
  return from.guard.pool().any(ways);
}

} // namespace gpuproof::prover
