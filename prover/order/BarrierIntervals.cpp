#include "prover/order/BarrierIntervals.h"

#include "prover/trace/History.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

ir::FenceFlag flagFor(ir::Space space) {
  if (space == ir::Space::Image)
    return ir::FenceImage;
  return space == ir::Space::Shared ? ir::FenceShared : ir::FenceGlobal;
}

/// The conjuncts of `formula` that are the same in both threads.
Term uniformPart(Term formula, Pairing pairing) {
  Terms conjuncts = conjunctsOf(formula);
  llvm::erase_if(conjuncts, [&](Term conjunct) { return conjunct.has(differingIds(pairing)); });
  return formula.pool().all(conjuncts);
}

} // namespace

llvm::SmallVector<ThreadPairs, 2> classesOf(const Trace &trace, Pairing pairing) {
  const Launch &launch = trace.launch;
  const Term always = launch.isValid.pool().truth(true);
  Term isNear = negate(always);
  if (pairing == Pairing::BetweenBlocks) {
    if (launch.blocksInCluster().constant() != 1)
      isNear = launch.inSameCluster();
  } else {
    Terms reaches;
    for (const Event &event : trace.events)
      if (const auto *barrier = event.as<Barrier>();
          barrier != nullptr && barrier->participants.reach)
        reaches.push_back(barrier->participants.reach);
    // Any split is sound, since far pairs only lose barriers.
    if (!reaches.empty()) {
      const Term widest =
          *llvm::max_element(reaches, [](Term a, Term b) { return a->range.high < b->range.high; });
      isNear = widest.has(tag::Varying) ? always : launch.inSameRun(widest);
    }
  }
  llvm::SmallVector<ThreadPairs, 2> classes{{pairing, negate(isNear), /*isNear=*/false},
                                            {pairing, isNear, /*isNear=*/true}};
  llvm::erase_if(classes, [](const ThreadPairs &threads) { return threads.premise.isFalse(); });
  if (pairing == Pairing::WithinBlock)
    classes.back().standsForOneThread = true;
  return classes;
}

BarrierIntervals::BarrierIntervals(const ObligationBuilder &builder, const ThreadPairs &threads,
                                   ir::Space space, bool threadsMayExit, const EventSet &missed)
    : builder(builder), pairs(threads), space(space), threadsMayExit(threadsMayExit),
      missed(missed) {
  Substitution other = builder.trace.launch.exchange(pairs.pairing);
  for (auto [position, event] : llvm::enumerate(builder.trace.events))
    if (event.as<Barrier>() != nullptr)
      if (Term passed = event.guard & orders(event); !passed.isFalse())
        passages.push_back(
            {position, event.loop, passed,
             missed.contains(&event) ? passed & otherComesTo(event, other) : passed});
}

Term BarrierIntervals::orders(const Event &event) const {
  TermPool &pool = event.guard.pool();
  const auto *barrier = event.as<Barrier>();
  if (barrier == nullptr)
    return pool.truth(false);
  const bool isWithin = pairs.pairing != Pairing::BetweenBlocks;
  using enum ir::GroupKind;
  const ir::GroupKind smallest =
      isWithin ? (pairs.isNear ? Lanes : Block) : (pairs.isNear ? Cluster : Grid);
  const Participants &group = barrier->participants;
  Terms conditions = hasMembers(group.kind) ? conjunctsOf(group.names) : Terms();
  llvm::erase(conditions, pairs.premise);
  if (pairs.needsWholeWarp && hasMembers(group.kind))
    conditions.push_back(
        atLeast(group.members, group.kind == Lanes ? twoTo(ir::WarpLanes) - 1 : ir::WarpLanes));
  conditions.append(
      {pool.truth(group.kind >= smallest), equal(mod(div(barrier->flags, flagFor(space)), 2), 1)});
  return pool.all(conditions);
}

bool BarrierIntervals::mayBeMissed(const Event &barrier) const {
  return threadsMayExit || missed.contains(&barrier);
}

bool BarrierIntervals::hasBarrier(const RolledLoop &loop) const {
  auto first =
      llvm::partition_point(passages, [&](const Passage &p) { return p.position < loop.begin; });
  return first != passages.end() && first->position < loop.end;
}

bool BarrierIntervals::hasMissedBarrier(const RolledLoop &loop) const {
  return llvm::any_of(missed, [&](const Event *barrier) { return loop.holds(barrier->loop); });
}

/// That no barrier among these events of one iteration of `loop` is passed, where `given` holds. Of
/// an inner loop only the first iteration is named, since that one is surely reached.
Term BarrierIntervals::noneIn(Side side, size_t begin, size_t end, const RolledLoop *loop,
                              Term given) const {
  TermPool &pool = given.pool();
  Terms conditions;
  auto passage =
      llvm::partition_point(passages, [&](const Passage &p) { return p.position < begin; });
  for (; passage != passages.end() && passage->position < end; ++passage) {
    Substitution first;
    for (const RolledLoop *inner = passage->loop; inner != loop; inner = inner->parent)
      first.set(inner->iteration, pool.constant(0));
    Term passed = first(side == Side::Earlier ? passage->passed : passage->shared);
    if (followsFrom(passed, given))
      return pool.truth(false);
    conditions.push_back(negate(passed));
  }
  return pool.all(conditions);
}

/// That the later thread passes no barrier in an iteration which continues.
Term BarrierIntervals::noneInIteration(const RolledLoop &loop) const {
  return noneIn(Side::Later, loop.begin, loop.end, &loop, loop.entered & loop.continues);
}

/// From `event` until its thread has left all loops inside `outer`.
BarrierIntervals::Stretch BarrierIntervals::leave(const Event &event, const RolledLoop *outer) {
  auto [entry, isNew] = leavings.try_emplace({&event, outer});
  if (!isNew)
    return entry->second;
  Stretch stretch{event.guard.pool().truth(true), builder.trace.positionOf(event) + 1};
  for (const RolledLoop *loop = event.loop; loop != outer; loop = loop->parent) {
    if (hasBarrier(*loop) && !threadsMayExit) {
      Term inNext =
          loop->shifted(1, noneIn(Side::Earlier, loop->begin, loop->end, loop, loop->entered));
      stretch.isClear = stretch.isClear &
                        noneIn(Side::Earlier, stretch.position, loop->end, loop, event.guard) &
                        implies(loop->continues, inNext) & successorFacts(*loop, 2);
    }
    stretch.position = loop->end;
  }
  return entry->second = stretch;
}

/// From where its thread enters the loops inside `outer` until `event`.
BarrierIntervals::Stretch BarrierIntervals::enter(const Event &event, const RolledLoop *outer) {
  auto [entry, isNew] = enterings.try_emplace({&event, outer});
  if (!isNew)
    return entry->second;
  Stretch stretch{event.guard.pool().truth(true), builder.trace.positionOf(event)};
  for (const RolledLoop *loop = event.loop; loop != outer; loop = loop->parent) {
    if (hasBarrier(*loop)) {
      Term inPrevious = loop->shifted(-1, noneInIteration(*loop));
      stretch.isClear = stretch.isClear &
                        noneIn(Side::Later, loop->begin, stretch.position, loop, event.guard) &
                        implies(atLeast(loop->iteration, 1), inPrevious);
    }
    // A barrier counts only while the earlier thread is there too. It may have exited after the
    // first iteration, so the barriers of that one are named besides those of the previous one.
    if (hasMissedBarrier(*loop))
      stretch.isClear = stretch.isClear &
                        implies(atLeast(loop->iteration, 1), loop->atFirst(noneInIteration(*loop)));
    stretch.position = loop->begin;
  }
  return entry->second = stretch;
}

/// The second thread at `event`, in the first thread's iteration of `shared` and of the loops
/// around that.
Substitution BarrierIntervals::sharing(const Event &event, const RolledLoop *shared) const {
  Substitution second = builder.trace.launch.exchange(pairs.pairing);
  for (const RolledLoop *loop = event.loop; loop != shared; loop = loop->parent)
    second.set(loop->iteration, loop->otherIteration);
  return second;
}

/// A barrier that the thread passes on every way to `later`, in the same iteration of the loops
/// around that barrier, stands between `later` and all that came before it.
BarrierIntervals::Window BarrierIntervals::windowBefore(const Event &later) const {
  const Terms known = conjunctsOf(later.guard);
  Window window{0, builder.trace.positionOf(later) + 1};
  auto after =
      llvm::partition_point(passages, [&](const Passage &p) { return p.position < window.end; });
  auto sure = std::find_if(std::reverse_iterator(after), passages.rend(), [&](const Passage &p) {
    return (p.loop == nullptr || p.loop->holds(later.loop)) &&
           std::ranges::includes(known, conjunctsOf(p.shared), std::less());
  });
  const RolledLoop *level = nullptr;
  if (sure != passages.rend())
    std::tie(window.begin, level) = std::tuple(sure->position, sure->loop);
  for (const RolledLoop *loop = later.loop; loop != level; loop = loop->parent)
    window.end = loop->end;
  return window;
}

llvm::SmallVector<Concurrency, 2> BarrierIntervals::between(const Event &earlier,
                                                            const Event &later) {
  llvm::SmallVector<Concurrency, 2> ways;
  const RolledLoop *common = commonLoop(earlier.loop, later.loop);
  while (common != nullptr && !hasBarrier(*common))
    common = common->parent;
  // By Lemma 5 both threads pass the same barriers, so either one's guards may be used. But where
  // exits are allowed, the first thread may have left without passing those that follow it.
  auto noneForBoth = [&](size_t begin, size_t end, const RolledLoop *loop, Term laterKnows) {
    Term first = threadsMayExit ? laterKnows.pool().truth(true)
                                : noneIn(Side::Earlier, begin, end, loop,
                                         earlier.guard & uniformPart(laterKnows, pairs.pairing));
    if (first.isFalse())
      return first;
    return first & sharing(later, later.loop)(noneIn(Side::Later, begin, end, loop, laterKnows));
  };

  if (&earlier <= &later) {
    Stretch out = leave(earlier, common);
    Stretch in = enter(later, common);
    if (!out.isClear.isFalse() && !in.isClear.isFalse()) {
      Term level = common != nullptr ? common->entered : later.guard.pool().truth(true);
      Term gap = noneForBoth(out.position, in.position, common,
                             later.loop == common ? later.guard : level);
      if (!gap.isFalse()) {
        Substitution second = sharing(later, common);
        Term condition = out.isClear & gap & second(in.isClear);
        ways.push_back({condition, std::move(second)});
      }
    }
  }

  for (const RolledLoop *loop = common; loop != nullptr; loop = loop->parent) {
    Stretch out = leave(earlier, loop);
    Stretch in = enter(later, loop);
    if (out.isClear.isFalse() || in.isClear.isFalse())
      break;
    Term tail =
        out.isClear & noneForBoth(out.position, loop->end, loop, loop->entered & loop->continues);
    Term head = in.isClear & noneIn(Side::Later, loop->begin, in.position, loop, later.guard);
    if (tail.isFalse() || head.isFalse())
      continue;
    // If the earlier thread goes on, it passes the barriers at the start of its next iteration.
    if (hasMissedBarrier(*loop) && !threadsMayExit)
      tail = tail &
             implies(loop->continues, loop->shifted(1, noneIn(Side::Earlier, loop->begin,
                                                              in.position, loop, loop->entered)));
    Substitution adjacent = sharing(later, loop);
    adjacent.set(loop->iteration, loop->iteration + 1);
    Term condition = tail & adjacent(head);
    ways.push_back({condition, std::move(adjacent)});

    Term skipped = loop->shifted(-1, noneInIteration(*loop));
    if (skipped.isFalse())
      continue;
    Substitution distant = sharing(later, loop->parent);
    condition = tail & distant(head & skipped) & less(loop->iteration + 1, loop->otherIteration);
    ways.push_back({condition, std::move(distant)});
  }
  return ways;
}

} // namespace gpuproof::prover
