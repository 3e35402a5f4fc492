#include "prover/order/CopyGroupRule.h"

#include "prover/trace/History.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// Of a point in the thread that started a transfer: that it has not waited for it.
using Pending = llvm::function_ref<Term(const Event &)>;

Term placeholderIn(TermPool &pool) {
  return pool.variable("named", {-twoTo(100), twoTo(100)}, tag::Placeholder);
}

/// Null if the event is no wait for such an access. A wait names only groups that are closed, so
/// one that names this group comes after the copy.
Term missesGroup(const Event &event, const Access &access, Term group) {
  const auto *wait = event.as<WaitGroup>();
  const ir::Completion own = access.transfer->kind.completion;
  const bool applies = wait != nullptr && (wait->completion == own ||
                                           (wait->completion == ir::Completion::BulkGroupSource &&
                                            own == ir::Completion::BulkGroup && !access.writes));
  return applies ? lessOrEqual(wait->group, group) : Term();
}

/// Calls `place` with the means to say that the transfer is pending. Its group or phase has a name
/// of its own meanwhile, since `place` replaces ids and iteration numbers.
Term whilePending(const Trace &trace, Phases &phases, const Event &transfer,
                  llvm::function_ref<Term(Pending)> place) {
  TermPool &pool = transfer.guard.pool();
  const Access &access = accessOf(transfer);
  const Term named = placeholderIn(pool);
  if (access.transfer->kind.completion == ir::Completion::Phase) {
    Terms holds;
    for (const Phases::Report &report : phases.reportsOf(transfer)) {
      const Term pending = place([&](const Event &point) {
        Terms bounds = phases.knownToHaveEnded(report.site, point);
        for (Term &bound : bounds)
          bound = lessOrEqual(bound, named);
        return pool.all(bounds);
      });
      holds.push_back(implies(report.goesThere, Substitution(named, report.phase)(pending)));
    }
    return pool.all(holds);
  }

  return Substitution(named, access.transfer->group)(place([&](const Event &point) {
    return holdsOfRecent(trace, point,
                         [&](const Event &event) { return missesGroup(event, access, named); });
  }));
}

/// Whether the event may pass on what its thread has done (1), or take in what others have (-1).
bool synchronises(const Event &event, ptrdiff_t direction) {
  if (const auto *access = event.as<Access>())
    return access->order != ir::MemoryOrder::Relaxed;
  return event.as<Barrier>() != nullptr || event.as<Fence>() != nullptr ||
         (direction > 0 ? event.as<Arrival>() != nullptr
                        : event.as<WaitPhase>() != nullptr || event.as<WaitGroup>() != nullptr);
}

/// Whether the thread passes a proxy fence on that side of `event`, before it meets `limit` or
/// anything that orders it with other threads.
bool isBesideFence(const Trace &trace, const Event &event, ptrdiff_t direction,
                   const Event &limit) {
  auto isBound = [&](const Event &met) { return &met == &limit || synchronises(met, direction); };
  const llvm::ArrayRef<Event> events = trace.events;
  for (ptrdiff_t position = &event - events.data() + direction;
       position >= 0 && position < std::ssize(events); position += direction) {
    const Event &fence = events[position];
    if (fence.as<ProxyFence>() != nullptr && commonLoop(fence.loop, event.loop) == fence.loop &&
        followsFrom(fence.guard, event.guard)) {
      // Other iterations of the loops that lie around the event alone come in between too.
      const RolledLoop *outermost = event.loop == fence.loop ? nullptr : event.loop;
      while (outermost != nullptr && outermost->parent != fence.loop)
        outermost = outermost->parent;
      return outermost == nullptr ||
             llvm::none_of(events.slice(outermost->begin, outermost->end - outermost->begin),
                           isBound);
    }
    // The other arm of a branch is not on the way.
    if (isBound(fence) && !(fence.guard & event.guard).isFalse())
      return false;
  }
  return false;
}

} // namespace

Term outlastsOwnWaits(const Trace &trace, Phases &phases, const Event &transfer, const Event &later,
                      Substitution &second) {
  return whilePending(trace, phases, transfer,
                      [&](Pending isPendingAt) { return second(isPendingAt(later)); });
}

Term outlastsBarriers(const Trace &trace, Phases &phases, const BarrierIntervals &barriers,
                      const Event &transfer, const Event &later, Substitution &second) {
  // This is written as the later thread sees it, to which the starter is the other.
  Substitution starter = trace.launch.exchange(barriers.circle().pairing);
  return whilePending(trace, phases, transfer, [&](Pending isPendingAt) {
    return second(holdsOfRecent(trace, later, [&](const Event &event) {
      const Term orders = barriers.orders(event);
      if (orders.isFalse())
        return Term();
      return implies(barriers.mayBeMissed(event) ? orders & otherComesTo(event, starter) : orders,
                     starter(isPendingAt(event)));
    }));
  });
}

Term outlastsAllWaits(const Trace &trace, const Event &transfer) {
  const Access &access = accessOf(transfer);
  const Term named = placeholderIn(transfer.guard.pool());
  return Substitution(named, access.transfer->group)(
      holdsOfLast(trace, [&](const Event &event) { return missesGroup(event, access, named); }));
}

bool canFollow(const Trace &trace, const Event &access, const Event &transfer) {
  const std::optional<Transfer> &copy = accessOf(transfer).transfer;
  return !copy || !copy->kind.isBulk() || accessOf(access).isOfMbarrier ||
         (accessOf(access).transfer && accessOf(access).transfer->kind.isBulk()) ||
         (!accessOf(access).transfer && isBesideFence(trace, access, 1, transfer)) ||
         isBesideFence(trace, transfer, -1, access);
}

} // namespace gpuproof::prover
