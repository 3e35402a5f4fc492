// Finds the named barriers and mbarriers of a kernel, and the threads that arrive at each.
#include "prover/order/Phases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

constexpr size_t MaxBarriers = 32;
constexpr size_t MaxSamples = 4;

void addBarrier(std::vector<KnownBarrier> &barriers, CountingBarrier barrier, Term expected) {
  auto liesApart = [&](const KnownBarrier &known) {
    const Integer distance = (barrier.offset - known.barrier.offset).constant().value_or(0);
    return known.barrier.object != barrier.object ||
           magnitude(distance) >= (barrier.object ? MbarrierBytes : 1);
  };
  if (barriers.size() < MaxBarriers && !barrier.offset.has(tag::Varying | tag::Data) &&
      !expected.has(tag::Varying | tag::Data) && llvm::all_of(barriers, liesApart))
    barriers.push_back({barrier, expected});
}

/// Runs `mbarrier.init` for each thread that every block has, and each iteration of its loop.
void addInitialisedBarriers(std::vector<KnownBarrier> &barriers, const Launch &launch,
                            const Event &event, const MbarrierInit &start) {
  TermPool &pool = event.guard.pool();
  const RolledLoop *loop = event.loop;
  if (loop != nullptr && loop->parent != nullptr)
    return;
  for (Integer rank = 0; rank < launch.threadsInBlock()->range.low; ++rank) {
    Substitution instance = launch.atRank(pool.constant(rank));
    for (size_t number = 0; number < MaxBarriers; ++number) {
      if (loop != nullptr)
        instance.set(loop->iteration, pool.constant(number));
      if (instance(event.guard).isTrue())
        addBarrier(barriers, {start.barrier.object, instance(start.barrier.offset)},
                   instance(start.arrivals));
      if (loop == nullptr || !instance(loop->entered & loop->continues).isTrue())
        break;
    }
  }
}

/// The conjuncts of `formula` that the thread's ids decide.
Term partOnIds(Term formula, const Launch &launch) {
  Terms conjuncts = conjunctsOf(formula);
  llvm::erase_if(conjuncts, [&](Term conjunct) {
    bool hasOther = false;
    Subterms().visit(conjunct, [&](Term part) {
      hasOther |= part.is(Kind::Apply) && !llvm::is_contained(launch.self.thread, part);
    });
    return hasOther;
  });
  return formula.pool().all(conjuncts);
}

struct Arriving {
  Term condition;
  Integer count;
};

/// What so many threads from the start of a warp count for at a named barrier.
Term asFullWarps(Term threads) {
  return div(threads + (ir::WarpLanes - 1), ir::WarpLanes) * ir::WarpLanes;
}

/// Goes through the threads in the order of their ranks.
std::optional<Membership> listMembers(const Launch &launch, llvm::ArrayRef<Arriving> places,
                                      Term isMember, bool countsWarps) {
  TermPool &pool = isMember.pool();
  const Term threads = launch.threadsInBlock();
  if (!threads.is(Kind::Constant) && threads != launch.blockSize[0])
    return std::nullopt;
  Membership members{isMember, pool.constant(0), {}};
  std::vector<std::vector<bool>> roles;
  Integer previous = 0;
  std::optional<Integer> lastWarp;
  for (Integer rank = 0; rank < threads->range.high; ++rank) {
    Substitution thread = launch.atRank(pool.constant(rank));
    std::vector<bool> role;
    Integer count = 0;
    for (const Arriving &place : places) {
      role.push_back(thread(place.condition).isTrue());
      if (!role.back())
        continue;
      if (count != 0 && count != place.count)
        return std::nullopt;
      count = place.count;
    }
    if (!countsWarps) {
      // A change in the count applies to all threads from this one on.
      const Term remaining = ite(atLeast(threads, rank), threads - rank, pool.constant(0));
      members.total = members.total + remaining * (count - std::exchange(previous, count));
    } else if (count > 0 && std::exchange(lastWarp, rank / ir::WarpLanes) != rank / ir::WarpLanes) {
      members.total = members.total + indicator(atLeast(threads, rank + 1)) * ir::WarpLanes;
    }
    if (count > 0 && roles.size() < MaxSamples && !llvm::is_contained(roles, role)) {
      roles.push_back(role);
      members.samples.push_back(rank);
    }
  }
  return members;
}

} // namespace

Term uses(const Event &event, const CountingBarrier &barrier) {
  return event.guard & barrierOf(event)->is(barrier);
}

std::vector<KnownBarrier> findCountingBarriers(const Trace &trace) {
  std::vector<KnownBarrier> barriers;
  for (const Event &event : trace.events) {
    if (const auto *start = event.as<MbarrierInit>())
      addInitialisedBarriers(barriers, trace.launch, event, *start);
    if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && !arrival->barrier.object)
      for (Integer number = UnalignedBarrier; number < Integer{ir::NamedBarriers}; ++number)
        if (CountingBarrier barrier{std::nullopt, event.guard.pool().constant(number)};
            !uses(event, barrier).isFalse())
          addBarrier(barriers, barrier, arrival->threads);
  }
  return barriers;
}

std::optional<Membership> findMembers(const Trace &trace, const CountingBarrier &barrier) {
  const Launch &launch = trace.launch;
  llvm::SmallVector<Arriving> places;
  Term isMember = barrier.offset.pool().truth(false);
  for (const Event &event : trace.events) {
    const auto *arrival = event.as<Arrival>();
    if (arrival == nullptr || arrival->arrivals.constant() == 0 || uses(event, barrier).isFalse())
      continue;
    if (!arrival->arrivals.is(Kind::Constant))
      return std::nullopt;
    places.push_back({partOnIds(uses(event, barrier), launch), arrival->arrivals->value});
    isMember = isMember | places.back().condition;
  }
  const bool countsWarps = !barrier.object && barrier.offset.constant() != UnalignedBarrier;
  if (std::optional<Membership> listed = listMembers(launch, places, isMember, countsWarps))
    return listed;
  if (!isMember.isTrue() ||
      !llvm::all_equal(llvm::map_range(places, std::mem_fn(&Arriving::count))))
    return std::nullopt;
  const Term total = launch.threadsInBlock() * places.front().count;
  return Membership{isMember, countsWarps ? asFullWarps(total) : total, {0}};
}

} // namespace gpuproof::prover
