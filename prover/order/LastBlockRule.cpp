// What fences order: the block whose fetch-add on a counter is the last comes after all the others
// (Lemma 11), as in CUDA's threadFenceReduction.
//
// A fetch-add of 1 at one place outside loops runs at most once in each thread that can come there.
// The one that fetches the highest such count has seen all the others. So with a release before
// each and an acquire after it, it orders what came before them with what follows it.
#include "prover/order/HappensBefore.h"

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
  return barrier != nullptr && !hasMembers(barrier->participants.kind) &&
         ordersGlobalMemory(barrier->flags);
}

/// That the thread passes such an event between the two, outside all loops.
Term passesBetween(const Event &from, const Event &to, bool (*isOfKind)(const Event &)) {
  Terms guards;
  for (const Event &event : llvm::ArrayRef(&from, &to).drop_front())
    if (event.loop == nullptr && isOfKind(event))
      guards.push_back(event.guard);
  return from.guard.pool().any(guards);
}

class LastBlockRule final : public OrderingRule {
public:
  explicit LastBlockRule(HappensBefore &order) : OrderingRule(order) {
    for (const Event &event : trace.events)
      if (const auto *atomic = accessAs<AtomicAccess>(event);
          atomic != nullptr && event.loop == nullptr && atomic->scope == ir::Scope::Device &&
          (atomic->limit || (atomic->addend && atomic->addend.constant() == 1)) &&
          hasCounterToItself(event))
        addElection(event, *atomic);
  }

  /// No run has two blocks that are both the last, so anything holds of such a pair.
  Term ordersAsWritten(const AccessPair &pair) override {
    Terms ways;
    for (const Election &election : elections)
      if (applies(pair.first.event, pair.pairing) && election.add < &pair.first.event &&
          election.add < &pair.second.event)
        ways.push_back(pair.first(election.isLast) & pair.second(election.isLast));
    return pool.any(ways);
  }

  Term orders(Instance from, Instance to, Pairing pairing) override {
    Terms ways;
    for (const Election &election : elections)
      if (applies(from.event, pairing) && &from.event <= election.add && election.add < &to.event &&
          accessAs<AsyncCopy>(from.event) == nullptr && tokenOf<EventToken>(to.event) == nullptr)
        ways.push_back(from(isReleased(from.event, election)) & to(isAcquired(to.event, election)));
    return pool.any(ways);
  }

private:
  struct Election {
    const Event *add;
    ir::MemoryOrder order;
    /// Whether only the first thread of each block adds, on behalf of the others.
    bool isPerBlock;
    /// Of the thread that adds.
    Term isLast = {};
  };

  bool isGlobal(const Event &access) const {
    return order.facts.kernel.objects[accessOf(access).object].space == ir::Space::Global;
  }
  bool applies(const Event &access, Pairing pairing) const {
    return pairing == Pairing::BetweenBlocks && isGlobal(access);
  }

  /// Whether nothing else changes the counter before the fetch-add. The counter is tracked, so a
  /// plain write that comes later in the program follows every fetch-add, or races with one. The
  /// rest of its buffer may hold the data.
  bool hasCounterToItself(const Event &add) const {
    const ir::ObjectId counter = accessOf(add).object;
    return isGlobal(add) && !trace.untracked.test(indexOf(counter)) &&
           llvm::all_of(trace.accessesTo(counter), [&](const Event *event) {
             return !accessOf(*event).writes || event == &add ||
                    (event > &add && accessAs<PlainAccess>(*event) != nullptr) ||
                    !builder.mayOverlap(add, *event);
           });
  }

  void addElection(const Event &add, const AtomicAccess &atomic) {
    const Launch &launch = trace.launch;
    const Term start = trace.contentsAtLaunch(accessOf(add));
    if (!start)
      return;
    Election election{&add, atomic.order,
                      builder.refutesAt(add, atLeast(launch.rankOf(launch.self), 1))};
    Term count = launch.gridSize[0] * launch.gridSize[1] * launch.gridSize[2];
    if (!election.isPerBlock)
      count = count * launch.threadsInBlock();

    const Integer modulus = twoTo(8 * accessOf(add).bytes);
    Term isLast =
        add.guard & atMost(count, modulus) & equal(mod(atomic.old - start, modulus), count - 1);
    if (atomic.limit)
      isLast = isLast & equal(start, 0) & lessOrEqual(count - 1, atomic.limit) &
               pool.truth(!atomic.limit.has(tag::Varying));
    election.isLast = inAdder(election, isLast);
    elections.push_back(election);
  }

  /// `term` in the thread that adds on this one's behalf.
  Term inAdder(const Election &election, Term term) const {
    return election.isPerBlock ? trace.launch.atRank(pool.constant(0))(term) : term;
  }

  /// That `isFenced` holds at the access, or in the adding thread at a barrier that lies between.
  Term directlyOrByBarrier(const Event &access, const Election &election,
                           llvm::function_ref<Term(const Event &)> isFenced) const {
    Terms ways{election.add->guard & isFenced(access)};
    for (const Event &event :
         llvm::ArrayRef(std::min(&access, election.add), std::max(&access, election.add)))
      if (event.loop == nullptr && isBlockBarrier(event))
        ways.push_back(event.guard &
                       inAdder(election, event.guard & election.add->guard & isFenced(event)));
    return pool.any(ways);
  }

  Term isReleased(const Event &access, const Election &election) const {
    // The fetch-adds themselves are ordered by the counter.
    if (&access == election.add)
      return access.guard;
    return directlyOrByBarrier(access, election, [&](const Event &event) {
      return passesBetween(event, *election.add, isDeviceFence<ir::releases>) |
             pool.truth(releases(election.order));
    });
  }

  Term isAcquired(const Event &access, const Election &election) const {
    return election.isLast & directlyOrByBarrier(access, election, [&](const Event &event) {
             return passesBetween(*election.add, event, isDeviceFence<ir::acquires>) |
                    pool.truth(acquires(election.order));
           });
  }

  llvm::SmallVector<Election, 1> elections;
};

} // namespace

std::unique_ptr<OrderingRule> makeLastBlockRule(HappensBefore &order) {
  return std::make_unique<LastBlockRule>(order);
}

} // namespace gpuproof::prover
