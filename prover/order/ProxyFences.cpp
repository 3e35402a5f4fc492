#include "prover/order/ProxyFences.h"

#include "prover/trace/History.h"
#include "prover/trace/ProgramOrder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// Whether the event may pass on what its thread has done (1), or take in what others have (-1).
bool synchronises(const Event &event, ptrdiff_t direction) {
  if (const auto *atomic = accessAs<AtomicAccess>(event))
    return atomic->order != ir::MemoryOrder::Relaxed;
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

bool lacksProxyFence(const Trace &trace, const Event &earlier, const Event &later) {
  const auto *from = accessAs<AsyncCopy>(earlier);
  const auto *to = accessAs<AsyncCopy>(later);
  if (to == nullptr || !to->usesAsyncProxy || accessAs<MbarrierAccess>(earlier) != nullptr ||
      (from != nullptr && from->usesAsyncProxy))
    return false;
  // A fence that follows the issue of a copy need not follow its completion.
  return !(from == nullptr && isBesideFence(trace, earlier, 1, later)) &&
         !isBesideFence(trace, later, -1, earlier);
}

} // namespace gpuproof::prover
