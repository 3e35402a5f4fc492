// Two threads must not touch the same byte unordered, unless both read or both are atomic.
#include "prover/checks/Barriers.h"
#include "prover/checks/Checks.h"
#include "prover/checks/LastTicket.h"
#include "prover/checks/Neighbourhoods.h"
#include "prover/checks/Transfers.h"
#include "prover/checks/Waits.h"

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

bool conflict(const Access &a, const Access &b, const Circle &circle) {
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
  RaceCheck(const CheckInput &input, Phases &phases, const LastTicket &lastTicket)
      : input(input), inquiry(input.inquiry), phases(phases), lastTicket(lastTicket),
        missedBarriers(findMissedBarriers(inquiry)) {}

  void checkObject(const ir::Object &object, llvm::ArrayRef<const Event *> accesses) {
    const bool isShared = object.space == ir::Space::Shared;
    hasPeers = llvm::any_of(accesses, [](const Event *event) { return !!accessOf(*event).owner; });
    for (Pairing pairing : {Pairing::WithinBlock, Pairing::BetweenBlocks}) {
      bool isBetween = pairing == Pairing::BetweenBlocks;
      if (isBetween && (input.options.onlyWithinBlocks || inquiry.setting(pairing).isFalse()))
        continue;
      Neighbourhoods neighbourhoods(inquiry, pairing, accesses);
      for (const Circle &circle : circlesOf(inquiry.trace, pairing)) {
        if (isBetween && isShared && !(circle.isNear && hasPeers))
          continue;
        checkPairs(object, accesses, neighbourhoods, circle);
      }
    }
    // Any lane may be the one that loads a share of a matrix, whichever lane wrote it.
    if (llvm::any_of(accesses, [](const Event *event) { return isLoadByWarp(accessOf(*event)); })) {
      Neighbourhoods neighbourhoods(inquiry, Pairing::WithinBlockOrSame, accesses);
      checkPairs(
          object, accesses, neighbourhoods,
          {Pairing::WithinBlockOrSame, inSameWarp(), /*isNear=*/true, /*needsWholeWarp=*/true});
    }
  }

private:
  Term inSameWarp() const {
    return inquiry.trace.launch.inSameRun(inquiry.setting().pool().constant(ir::WarpLanes));
  }

  void checkPairs(const ir::Object &object, llvm::ArrayRef<const Event *> accesses,
                  Neighbourhoods &neighbourhoods, const Circle &circle) {
    Barriers barriers(inquiry, circle, object.space, !input.options.forgivingBarriers.empty(),
                      missedBarriers);
    premise = circle.premise;
    const Pairing pairing = circle.pairing;
    struct Entry {
      size_t position;
      Barriers::Window window;
    };
    const auto entries = llvm::map_to_vector(accesses, [&](const Event *event) {
      // A copy outlasts barriers.
      return Entry{inquiry.positionOf(*event), accessOf(*event).isAsynchronous()
                                                   ? Barriers::Window{0, SIZE_MAX}
                                                   : barriers.windowBefore(*event)};
    });
    for (size_t j = 0; j < accesses.size(); ++j) {
      inquiry.solver.checkDeadline();
      for (size_t i = 0; i <= j; ++i) {
        const bool mayPrecede = entries[j].window.contains(entries[i].position);
        const bool mayFollow = i != j && entries[i].window.contains(entries[j].position);
        if ((!mayPrecede && !mayFollow) || !neighbourhoods.mayMeet(i, j))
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
      entry->second = inquiry.secondThread(Pairing::BetweenBlocks, b.loop);
    ask({ir::Check::Race, &a, &b, Pairing::BetweenBlocks}, a.guard.pool().truth(true),
        entry->second);
  }

  void inOrder(const Event &earlier, const Event &later, Pairing pairing, Barriers &barriers) {
    for (Concurrency &way : barriers.between(earlier, later)) {
      if (pairing != Pairing::BetweenBlocks)
        way.condition = way.condition & negate(orderedByLockStep(earlier, later, way) |
                                               orderedByWarpStore(earlier, later, way));
      ask({ir::Check::Race, &earlier, &later, pairing}, way.condition, way.second);
    }
  }

  /// What comes before a copy needs a barrier, and what comes after it a wait.
  void withCopy(const Event &a, const Event &b, Barriers &barriers) {
    for (auto [first, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      Subject subject{ir::Check::Race, first, other, Pairing::WithinBlockOrSame};
      if (Term event = accessOf(*first).copyEvent) {
        Substitution second = inquiry.secondThread(Pairing::WithinBlockOrSame, other->loop);
        if (Term isLater = precedes(*first, *other, second); !isLater.isFalse())
          ask(subject, isLater & isInFlight(inquiry.trace, *first, event, other), second);
      }
      for (Concurrency &way : barriers.between(*first, *other)) {
        Term isEarlier = precedes(*first, *other, way.second);
        if (!accessOf(*first).copyEvent)
          ask(subject, way.condition & isEarlier, way.second);
        else if (!accessOf(*other).copyEvent)
          ask(subject, way.condition & negate(isEarlier), way.second);
      }
      if (&a == &b)
        break;
    }
  }

  /// The ways for the first thread's `earlier` to come before `later` in program order, or with it,
  /// and yet to race with it. One of the two is a transfer.
  void withTransfer(const Event &earlier, const Event &later, Barriers &barriers) {
    const Trace &trace = inquiry.trace;
    const Pairing pairing = barriers.circle().pairing;
    const std::optional<Transfer> &transfer = accessOf(earlier).transfer;
    const bool isFollowed = canFollow(trace, earlier, later);
    const Subject subject{ir::Check::Race, &earlier, &later, pairing};
    if (!transfer && isFollowed) {
      for (Concurrency &way : barriers.between(earlier, later))
        ask(subject, way.condition & negate(follows(earlier, later, way.second)), way.second);
      return;
    }

    // In a loop with no barrier, `between` gives both orders with the events as they are written.
    if (transfer && !accessOf(later).transfer)
      for (Concurrency &way : barriers.between(earlier, later))
        ask(subject, way.condition & follows(earlier, later, way.second), way.second);

    Substitution second = inquiry.secondThread(pairing, later.loop);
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
    ask(subject, isOpen, second);
    if (pairing == Pairing::BetweenBlocks || premise != circlesOf(trace, pairing).back().premise)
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
                                 ? lastTicket.orders(from, fromView, to, toView)
                                 : phases.orders(from, fromView, to, toView);
      return isOrdered.isFalse() || canFollow(inquiry.trace, from, to)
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
    const Launch &launch = inquiry.trace.launch;
    const Term own = launch.blockRankOf(launch.self);
    return equal(a.owner ? a.owner : own, second(b.owner ? b.owner : own));
  }

  /// Lock step orders all that a warp does, but for one instruction and for the arms of a branch.
  Term orderedByLockStep(const Event &a, const Event &b, Concurrency &way) const {
    const Launch &launch = inquiry.trace.launch;
    if (!input.options.warpSize)
      return a.guard.pool().truth(false);
    Term ordered = equal(div(launch.rankOf(launch.self), *input.options.warpSize),
                         div(launch.rankOf(launch.other), *input.options.warpSize));
    const analysis::ControlFlow &flow = input.facts.flow;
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

  void ask(const Subject &subject, Term unordered, Substitution &second) {
    Statistics &statistics = inquiry.solver.environment.statistics;
    const size_t queriesBefore = statistics.z3Queries;
    examine(subject, unordered, second);
    ++statistics.pairs;
    statistics.pairsForZ3 += statistics.z3Queries > queriesBefore ? 1 : 0;
  }

  void examine(const Subject &subject, Term unordered, Substitution &second) {
    const Event &first = *subject.event;
    const Event &other = *subject.otherEvent;
    Term meet = overlap(accessOf(first), accessOf(other), second);
    // The addresses alone often settle it, and many pairs differ by the same term.
    if (unordered.isFalse() || meet.isFalse() || !input.listener.wants(subject) ||
        inquiry.solver.refutesCheaply(meet & inquiry.setting(subject.pairing)))
      return;
    if (hasPeers)
      meet = meet & haveSameOwner(accessOf(first), accessOf(other), second);
    Term claim = meet & premise & unordered & first.guard & second(other.guard) &
                 negate(isHandedOver(first, other, *subject.pairing, second));
    std::array viewpoints{Inquiry::at(first), Inquiry::at(other, &second)};
    // Tests of data seldom keep two indices apart, and without them more pairs ask the same.
    Terms onIds = conjunctsOf(claim);
    llvm::erase_if(onIds, [idle = meet.has(tag::Data) ? tag::Opaque : tag::Data](Term conjunct) {
      return conjunct.has(idle);
    });
    if (Term plain = claim.pool().all(onIds); plain != claim && !meet.has(tag::Opaque) &&
                                              inquiry.refutes(plain, subject.pairing, viewpoints))
      return;
    std::optional<Doubt> doubt = inquiry.examine(claim, subject.pairing, viewpoints);
    if (doubt && !input.options.strict) {
      Term differ = storeDifferently(accessOf(first), accessOf(other), second);
      if (!differ.isTrue())
        doubt = inquiry.examine(claim & differ, subject.pairing, viewpoints);
      if (!doubt)
        input.listener.sameValue(subject);
    }
    if (doubt)
      input.listener.suspect(subject, *doubt);
  }

  const CheckInput &input;
  Inquiry &inquiry;
  Phases &phases;
  const LastTicket &lastTicket;
  EventSet missedBarriers;
  /// Of the object and the circle that are being checked.
  bool hasPeers = false;
  Term premise;
  std::map<const RolledLoop *, Substitution> otherBlock;
};

} // namespace

void checkRaces(const CheckInput &input, Phases &phases, const LastTicket &lastTicket) {
  const ir::Kernel &kernel = input.facts.kernel;
  ir::Table<ir::ObjectId, std::vector<const Event *>> accesses(kernel.objects.size());
  for (const Event &event : input.inquiry.trace.events)
    if (const auto *access = event.as<Access>())
      accesses[access->object].push_back(&event);
  RaceCheck check(input, phases, lastTicket);
  for (unsigned index : input.facts.pointsTo.written().set_bits())
    if (ir::ObjectId object{index}; kernel.objects[object].space != ir::Space::Private)
      check.checkObject(kernel.objects[object], accesses[object]);
  checkCoherence(input, phases, lastTicket);
}

} // namespace gpuproof::prover
