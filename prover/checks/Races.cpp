// Two threads must not touch the same byte unordered, unless both read or both are atomic.
#include "prover/checks/AccessGroups.h"
#include "prover/checks/Checks.h"
#include "prover/order/BarrierIntervals.h"
#include "prover/order/CopyEventRule.h"
#include "prover/order/CopyGroupRule.h"
#include "prover/order/LastBlockRule.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::prover {
namespace {

bool isLoadByWarp(const Access &access) {
  return access.mode == ir::AccessMode::ByWarp && !access.writes;
}

bool isStoreByWarp(const Access &access) {
  return access.mode == ir::AccessMode::ByWarp && access.writes;
}

bool conflict(const Access &a, const Access &b, const ThreadPairs &circle) {
  if (circle.needsWholeWarp)
    return isLoadByWarp(a) ? b.writes && !isStoreByWarp(b)
                           : isLoadByWarp(b) && a.writes && !isStoreByWarp(a);
  const ir::Scope needed = circle.pairing == Pairing::WithinBlock ? ir::Scope::Block
                           : circle.isNear                        ? ir::Scope::Cluster
                                                                  : ir::Scope::Device;
  auto isAtomic = [&](const Access &access) { return access.atomicScope >= needed; };
  return (a.writes || b.writes) && !(isAtomic(a) && isAtomic(b));
}

bool changeMbarrier(const Access &a, const Access &b) {
  return (a.isOfMbarrier || b.isOfMbarrier) && a.writes && b.writes;
}

/// That two overlapping writes may leave different bytes.
Term storeDifferently(const Access &a, const Access &b, Substitution &second) {
  TermPool &pool = a.offset.pool();
  auto isZero = [](Term piece) { return piece.constant() == 0; };
  if (a.stored.empty() || b.stored.empty())
    return pool.truth(true);
  if (llvm::all_of(a.stored, isZero) && llvm::all_of(b.stored, isZero))
    return pool.truth(false);
  if (a.pieceBytes != b.pieceBytes || a.stored.size() != b.stored.size())
    return pool.truth(true);
  Terms agreements{equal(a.offset, second(b.offset))};
  for (auto [mine, theirs] : llvm::zip(a.stored, b.stored))
    agreements.push_back(equal(mod(mine - second(theirs), twoTo(8 * a.pieceBytes)), 0));
  return negate(pool.all(agreements));
}

class RaceCheck {
public:
  RaceCheck(const ProofContext &context, Phases &phases, const LastBlock &lastBlock)
      : context(context), builder(context.builder), phases(phases), lastBlock(lastBlock),
        missedBarriers(findMissedBarriers(builder)) {}

  void checkObject(const ir::Object &object, llvm::ArrayRef<const Event *> accesses) {
    const bool isShared = object.space == ir::Space::Shared;
    hasPeers = llvm::any_of(accesses, [](const Event *event) { return !!accessOf(*event).owner; });
    for (Pairing pairing : {Pairing::WithinBlock, Pairing::BetweenBlocks}) {
      bool isBetween = pairing == Pairing::BetweenBlocks;
      if (isBetween && (context.options.onlyWithinBlocks || builder.setting(pairing).isFalse()))
        continue;
      AccessGroups groups(builder, pairing, accesses);
      for (const ThreadPairs &circle : classesOf(builder.trace, pairing)) {
        if (isBetween && isShared && !(circle.isNear && hasPeers))
          continue;
        checkPairs(object, accesses, groups, circle);
      }
    }
    // Any lane may be the one that loads a share of a matrix, whichever lane wrote it.
    if (llvm::any_of(accesses, [](const Event *event) { return isLoadByWarp(accessOf(*event)); })) {
      AccessGroups groups(builder, Pairing::WithinBlockOrSame, accesses);
      checkPairs(
          object, accesses, groups,
          {Pairing::WithinBlockOrSame, inSameWarp(), /*isNear=*/true, /*needsWholeWarp=*/true});
    }
  }

private:
  Term inSameWarp() const {
    return builder.trace.launch.inSameRun(builder.setting().pool().constant(ir::WarpLanes));
  }

  void checkPairs(const ir::Object &object, llvm::ArrayRef<const Event *> accesses,
                  AccessGroups &groups, const ThreadPairs &circle) {
    BarrierIntervals barriers(builder, circle, object.space,
                              !context.options.forgivingBarriers.empty(), missedBarriers);
    premise = circle.premise;
    const Pairing pairing = circle.pairing;
    struct Entry {
      size_t position;
      BarrierIntervals::Window window;
    };
    const auto entries = llvm::map_to_vector(accesses, [&](const Event *event) {
      // A copy outlasts barriers.
      return Entry{builder.positionOf(*event), accessOf(*event).isAsynchronous()
                                                   ? BarrierIntervals::Window{0, SIZE_MAX}
                                                   : barriers.windowBefore(*event)};
    });
    for (size_t j = 0; j < accesses.size(); ++j) {
      builder.solver.checkDeadline();
      for (size_t i = 0; i <= j; ++i) {
        const bool mayPrecede = entries[j].window.contains(entries[i].position);
        const bool mayFollow = i != j && entries[i].window.contains(entries[j].position);
        if ((!mayPrecede && !mayFollow) || !groups.mayMeet(i, j))
          continue;
        const Event &a = *accesses[i];
        const Event &b = *accesses[j];
        if (!conflict(accessOf(a), accessOf(b), barriers.circle()))
          continue;
        if (pairing == Pairing::BetweenBlocks && barriers.isEmpty()) {
          withNoBarrier(a, b);
        } else if (accessOf(a).transfer || accessOf(b).transfer) {
          withTransfer(a, b, barriers);
          if (i != j)
            withTransfer(b, a, barriers);
        } else if (accessOf(a).copyEvent || accessOf(b).copyEvent) {
          withCopy(a, b, barriers);
        } else {
          if (mayPrecede)
            inOrder(a, b, pairing, barriers);
          if (mayFollow)
            inOrder(b, a, pairing, barriers);
        }
      }
    }
  }

  void withNoBarrier(const Event &a, const Event &b) {
    auto [entry, isNew] = otherBlock.try_emplace(b.loop);
    if (isNew)
      entry->second = builder.secondThread(Pairing::BetweenBlocks, b.loop);
    ask({ir::Check::Race, &a, &b, Pairing::BetweenBlocks}, a.guard.pool().truth(true),
        entry->second);
  }

  void inOrder(const Event &earlier, const Event &later, Pairing pairing,
               BarrierIntervals &barriers) {
    for (Concurrency &way : barriers.between(earlier, later)) {
      if (pairing != Pairing::BetweenBlocks)
        way.condition = way.condition & negate(orderedByLockStep(earlier, later, way) |
                                               orderedByWarpStore(earlier, later, way));
      ask({ir::Check::Race, &earlier, &later, pairing}, way.condition, way.second);
    }
  }

  /// What comes before a copy needs a barrier, and what comes after it a wait.
  void withCopy(const Event &a, const Event &b, BarrierIntervals &barriers) {
    for (auto [first, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      ProofObligation obligation{ir::Check::Race, first, other, Pairing::WithinBlockOrSame};
      if (Term event = accessOf(*first).copyEvent) {
        Substitution second = builder.secondThread(Pairing::WithinBlockOrSame, other->loop);
        if (Term isLater = precedes(*first, *other, second); !isLater.isFalse())
          ask(obligation, isLater & isInFlight(builder.trace, *first, event, other), second);
      }
      for (Concurrency &way : barriers.between(*first, *other)) {
        Term isEarlier = precedes(*first, *other, way.second);
        if (!accessOf(*first).copyEvent)
          ask(obligation, way.condition & isEarlier, way.second);
        else if (!accessOf(*other).copyEvent)
          ask(obligation, way.condition & negate(isEarlier), way.second);
      }
      if (&a == &b)
        break;
    }
  }

  /// The ways for the first thread's `earlier` to come before `later` in program order, or with it,
  /// and yet to race with it. One of the two is a transfer.
  void withTransfer(const Event &earlier, const Event &later, BarrierIntervals &barriers) {
    const Trace &trace = builder.trace;
    const Pairing pairing = barriers.circle().pairing;
    const std::optional<Transfer> &transfer = accessOf(earlier).transfer;
    const bool isFollowed = canFollow(trace, earlier, later);
    const ProofObligation obligation{ir::Check::Race, &earlier, &later, pairing};
    if (!transfer && isFollowed) {
      for (Concurrency &way : barriers.between(earlier, later))
        ask(obligation, way.condition & negate(follows(earlier, later, way.second)), way.second);
      return;
    }

    // In a loop with no barrier, `between` gives both orders with the events as they are written.
    if (transfer && !accessOf(later).transfer)
      for (Concurrency &way : barriers.between(earlier, later))
        ask(obligation, way.condition & follows(earlier, later, way.second), way.second);

    Substitution second = builder.secondThread(pairing, later.loop);
    // Counters that an inner loop carries on are past those of the transfer when that loop ends.
    Term goesOn = premise.pool().truth(true);
    for (const RolledLoop *loop = earlier.loop; loop != nullptr; loop = loop->parent)
      if (loop->parent != nullptr && !loop->parent->recurrences.empty())
        goesOn = goesOn & successorFacts(*loop, 1);
    const Term isStrictly = precedes(earlier, later, second) & goesOn;
    Term isOpen = negate(follows(earlier, later, second)) & goesOn;
    if (transfer && transfer->isPartner && &earlier == &later && pairing == Pairing::WithinBlock)
      isOpen = isOpen & (isStrictly | negate(transfer->isPartner));
    if (transfer && isFollowed && !isOpen.isFalse())
      isOpen = isOpen & outlastsBarriers(trace, phases, barriers, earlier, later, second);
    ask(obligation, isOpen, second);
    if (pairing == Pairing::BetweenBlocks || premise != classesOf(trace, pairing).back().premise)
      return;

    // A transfer is not ordered with what its own thread does either.
    Term isOwn = isStrictly;
    for (auto [mine, theirs] : llvm::zip(trace.launch.self.thread, trace.launch.other.thread))
      isOwn = isOwn & equal(mine, theirs);
    if (transfer && isFollowed && !isOwn.isFalse())
      isOwn = isOwn & outlastsOwnWaits(trace, phases, earlier, later, second);
    llvm::SaveAndRestore anyPair(premise, isOwn.pool().truth(true));
    ask({ir::Check::Race, &earlier, &later, Pairing::WithinBlockOrSame}, isOwn, second);
  }

  /// That named barriers, mbarriers or fences put one of the two before the other.
  Term isHandedOver(const Event &a, const Event &b, Pairing pairing, Substitution &second) const {
    Substitution first;
    auto orders = [&](const Event &from, Substitution &fromView, const Event &to,
                      Substitution &toView) {
      const Term isOrdered = pairing == Pairing::BetweenBlocks
                                 ? lastBlock.orders(from, fromView, to, toView)
                                 : phases.orders(from, fromView, to, toView);
      return isOrdered.isFalse() || canFollow(builder.trace, from, to)
                 ? isOrdered
                 : isOrdered.pool().truth(false);
    };
    // `Phases` takes the starts, overwrites and uses of an mbarrier to run in the order of the
    // text. Barriers keep to that order, but a gate can reverse it for the arms of a branch.
    if (changeMbarrier(accessOf(a), accessOf(b)) && &a != &b)
      return &a < &b ? orders(a, first, b, second) : orders(b, second, a, first);
    return orders(a, first, b, second) | orders(b, second, a, first);
  }

  Term haveSameOwner(const Access &a, const Access &b, Substitution &second) const {
    const Launch &launch = builder.trace.launch;
    const Term own = launch.blockRankOf(launch.self);
    return equal(a.owner ? a.owner : own, second(b.owner ? b.owner : own));
  }

  /// Lock step orders all that a warp does, but for one instruction and for the arms of a branch.
  Term orderedByLockStep(const Event &a, const Event &b, Concurrency &way) const {
    const Launch &launch = builder.trace.launch;
    if (!context.options.warpSize)
      return a.guard.pool().truth(false);
    Term ordered = equal(div(launch.rankOf(launch.self), *context.options.warpSize),
                         div(launch.rankOf(launch.other), *context.options.warpSize));
    const analysis::ControlFlow &flow = context.facts.flow;
    ir::BlockId first = flow.blockOf(a.instruction);
    ir::BlockId second = flow.blockOf(b.instruction);
    // An arm that leaves a loop may be put off until the other lanes have left it too.
    if (first != second && flow.leavesLoopAround(first, second))
      ordered = ordered & negate(precedes(a, b, way.second));
    if (first != second && flow.leavesLoopAround(second, first))
      ordered = ordered & precedes(a, b, way.second);
    if (!way.mayBeSameIteration || (&a != &b && !flow.areExclusive(first, second)))
      return ordered;
    return ordered & negate(inSameIterations(a, b, way.second));
  }

  /// A warp's store to a matrix is ordered with that warp's other accesses. Its own shares, which
  /// no meeting of the warp separates, are not ordered with each other.
  Term orderedByWarpStore(const Event &a, const Event &b, Concurrency &way) const {
    if (!isStoreByWarp(accessOf(a)) && !isStoreByWarp(accessOf(b)))
      return a.guard.pool().truth(false);
    const auto meets = [](const Event &event) { return event.as<Collective>() != nullptr; };
    if (std::any_of(std::min(&a, &b), std::max(&a, &b), meets))
      return inSameWarp();
    return inSameWarp() & negate(inSameIterations(a, b, way.second));
  }

  void ask(const ProofObligation &obligation, Term unordered, Substitution &second) {
    Statistics &statistics = builder.solver.environment.statistics;
    const size_t queriesBefore = statistics.z3Queries;
    examine(obligation, unordered, second);
    ++statistics.pairs;
    statistics.pairsForZ3 += statistics.z3Queries > queriesBefore ? 1 : 0;
  }

  void examine(const ProofObligation &obligation, Term unordered, Substitution &second) {
    const Event &first = *obligation.event;
    const Event &other = *obligation.otherEvent;
    Term meet = overlap(accessOf(first), accessOf(other), second);
    // The addresses alone often settle it, and many pairs differ by the same term.
    if (unordered.isFalse() || meet.isFalse() || !context.sink.wants(obligation) ||
        builder.solver.refutesCheaply(meet & builder.setting(obligation.pairing)))
      return;
    if (hasPeers)
      meet = meet & haveSameOwner(accessOf(first), accessOf(other), second);
    Term claim = meet & premise & unordered & first.guard & second(other.guard) &
                 negate(isHandedOver(first, other, *obligation.pairing, second));
    std::array points{ObligationBuilder::at(first), ObligationBuilder::at(other, &second)};
    // Tests of data seldom keep two indices apart, and without them more pairs ask the same.
    Terms onIds = conjunctsOf(claim);
    llvm::erase_if(onIds, [idle = meet.has(tag::Data) ? tag::Opaque : tag::Data](Term conjunct) {
      return conjunct.has(idle);
    });
    if (Term plain = claim.pool().all(onIds); plain != claim && !meet.has(tag::Opaque) &&
                                              builder.refutes(plain, obligation.pairing, points))
      return;
    std::optional<Counterexample> counterexample =
        builder.examine(claim, obligation.pairing, points);
    if (counterexample && !context.options.strict) {
      Term differ = storeDifferently(accessOf(first), accessOf(other), second);
      if (!differ.isTrue())
        counterexample = builder.examine(claim & differ, obligation.pairing, points);
      if (!counterexample)
        context.sink.sameValue(obligation);
    }
    if (counterexample)
      context.sink.suspect(obligation, *counterexample);
  }

  const ProofContext &context;
  ObligationBuilder &builder;
  Phases &phases;
  const LastBlock &lastBlock;
  EventSet missedBarriers;
  /// Of the object and the circle that are being checked.
  bool hasPeers = false;
  Term premise;
  std::map<const RolledLoop *, Substitution> otherBlock;
};

} // namespace

void checkRaces(CheckContext &context) {
  Phases &phases = context.happensBefore();
  checkPeers(context);
  const LastBlock lastBlock(context.builder, context.facts.kernel, context.builder.trace.untracked);
  const ir::Kernel &kernel = context.facts.kernel;
  ir::Table<ir::ObjectId, std::vector<const Event *>> accesses(kernel.objects.size());
  for (const Event &event : context.builder.trace.events)
    if (const auto *access = event.as<Access>())
      accesses[access->object].push_back(&event);
  RaceCheck check(context, phases, lastBlock);
  for (unsigned index : context.facts.pointsTo.written().set_bits())
    if (ir::ObjectId object{index}; kernel.objects[object].space != ir::Space::Private)
      check.checkObject(kernel.objects[object], accesses[object]);
  checkCoherence(context, phases, lastBlock);
}

} // namespace gpuproof::prover
