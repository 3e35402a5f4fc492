#include "prover/order/HappensBefore.h"

#include "prover/order/ProxyFences.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace gpuproof::prover {
namespace {

/// That an edge is one which the memory model allows for (Lemma 2): it leads forwards in program
/// order, and into another epoch.
Term keepsProgramOrder(Instance from, Instance to) {
  const Term isForwards = precedes(from, to);
  return from.event.epoch != to.event.epoch ? isForwards
                                            : isForwards & negate(inSameIterations(from, to));
}

} // namespace

OrderingRule::OrderingRule(HappensBefore &order)
    : order(order), builder(order.builder), trace(builder.trace), pool(trace.precondition.pool()),
      never(pool.truth(false)) {}

void OrderingRule::requireCompleteAtExit(const ProofContext &context, const Event &issue,
                                         Term isInFlight, llvm::ArrayRef<ProgramPoint> points) {
  const Term violation = issue.guard & std::get<IssueCopy>(issue.action).mustComplete & isInFlight &
                         successorFacts(issue.loop, isInFlight.pool());
  llvm::SmallVector<ProgramPoint> reached{{issue}, {EndOfThread, nullptr}};
  llvm::append_range(reached, points);
  context.discharge(
      {.check = ir::Check::Async, .event = &issue, .hazard = Hazard::CopyInFlightAtExit}, violation,
      reached);
}

HappensBefore::HappensBefore(const analysis::Facts &facts, ObligationBuilder &builder,
                             const CheckOptions &options)
    : facts(facts), builder(builder), options(options) {
#define RULE(Name) rules.push_back(make##Name##Rule(*this));
#include "prover/order/Rules.def"
}

void HappensBefore::checkConditions(const ProofContext &context) {
  for (const auto &rule : rules)
    rule->checkConditions(context);
}

void HappensBefore::checkCompletion(const ProofContext &context, const Event &event) {
  for (const auto &rule : rules)
    rule->checkCompletion(context, event);
}

Term HappensBefore::anyRule(llvm::function_ref<Term(OrderingRule &)> answer) {
  Terms ways;
  for (const auto &rule : rules)
    ways.push_back(answer(*rule));
  return ways.front().pool().any(ways);
}

Term HappensBefore::completes(Instance copy, Instance point) {
  return anyRule([&](OrderingRule &rule) { return rule.completes(copy, point); });
}

/// A tracked object gets no edge against program order. So if the race check passes, the memory
/// model was right to track it, however the object came to be chosen.
Term HappensBefore::orders(Instance from, Instance to, Pairing pairing) {
  const Term edge = anyRule([&](OrderingRule &rule) { return rule.orders(from, to, pairing); });
  if (edge.isFalse() || lacksProxyFence(builder.trace, from.event, to.event))
    return edge.pool().truth(false);
  const bool isTracked = !builder.trace.untracked.test(indexOf(accessOf(from.event).object));
  return isTracked ? edge & keepsProgramOrder(from, to) : edge;
}

Term HappensBefore::mayBeConcurrent(const AccessPair &pair) {
  Term isOrdered = anyRule([&](OrderingRule &rule) { return rule.ordersAsWritten(pair); }) |
                   orders(pair.first, pair.second, pair.pairing) |
                   orders(pair.second, pair.first, pair.pairing);
  if (pair.which == AccessPair::Case::AfterOwnCopy)
    isOrdered = isOrdered | completes(pair.first, pair.second);
  return pair.condition & negate(isOrdered);
}

/// All edges but those of `orders` lead forwards in program order.
Term HappensBefore::mayHappenFirst(Instance from, Instance to, Pairing pairing) {
  return orders(from, to, pairing) | (precedes(from, to) & negate(orders(to, from, pairing)));
}

bool HappensBefore::mayReorder(llvm::ArrayRef<const Event *> accesses) {
  return llvm::any_of(rules, [&](const auto &rule) { return rule->mayReorder(accesses); });
}

bool HappensBefore::mayReorder(llvm::ArrayRef<const Event *> accesses, OrderingRule &rule,
                               Pairing pairing) {
  // Addresses are left out, so one plain access stands for all that differ from it only in those.
  llvm::DenseSet<std::tuple<unsigned, Term, unsigned>> seen;
  llvm::SmallVector<const Event *> samples;
  for (const Event *event : accesses)
    if (accessAs<PlainAccess>(*event) == nullptr ||
        seen.insert({event->epoch, event->guard, accessOf(*event).writes}).second)
      samples.push_back(event);
  for (const Event *to : samples) {
    builder.solver.checkDeadline();
    Substitution second = builder.secondThread(pairing, to->loop);
    for (const Event *from : samples) {
      const Access &a = accessOf(*from);
      const Access &b = accessOf(*to);
      const Term isBackwards = negate(keepsProgramOrder(*from, {*to, &second}));
      if (!isBackwards.isFalse() && (a.writes || b.writes) &&
          !(a.atomicScope() && b.atomicScope()) &&
          !builder.refutes(isBackwards & rule.orders(*from, {*to, &second}, pairing) & from->guard &
                               second(to->guard),
                           pairing, {{*from}, {*to, &second}}))
        return true;
    }
  }
  return false;
}

void HappensBefore::forEachCandidate(llvm::ArrayRef<const Event *> accesses,
                                     const ThreadPairs &threads,
                                     llvm::function_ref<bool(size_t, size_t)> mayConflict,
                                     llvm::function_ref<void(const AccessPair &)> visit) {
  assert(!accesses.empty() && llvm::is_sorted(accesses));
  if (!missedBarriers)
    missedBarriers = findMissedBarriers(facts, builder, options);
  const Trace &trace = builder.trace;
  BarrierIntervals barriers(builder, threads,
                            facts.kernel.objects[accessOf(*accesses.front()).object].space,
                            !options.forgivingBarriers.empty(), *missedBarriers);
  struct Entry {
    size_t position;
    BarrierIntervals::Window window;
    bool isCopy;
  };
  const auto entries = llvm::map_to_vector(accesses, [&](const Event *event) {
    return Entry{trace.positionOf(*event), barriers.windowBefore(*event),
                 accessAs<AsyncCopy>(*event) != nullptr};
  });
  for (size_t j = 0; j < accesses.size(); ++j) {
    builder.solver.checkDeadline();
    for (size_t i = 0; i <= j; ++i) {
      // A copy outlasts barriers.
      const bool hasCopy = entries[i].isCopy || entries[j].isCopy;
      const bool mayPrecede = hasCopy || entries[j].window.contains(entries[i].position);
      const bool mayFollow = i != j && (hasCopy || entries[i].window.contains(entries[j].position));
      if ((!mayPrecede && !mayFollow) || !mayConflict(i, j))
        continue;
      const Event &a = *accesses[i];
      const Event &b = *accesses[j];
      if (threads.pairing == Pairing::BetweenBlocks && barriers.isEmpty()) {
        auto [entry, isNew] = otherBlock.try_emplace(b.loop);
        if (isNew)
          entry->second = builder.secondThread(threads.pairing, b.loop);
        const Instance other(b, &entry->second);
        visit(
            {a, other, threads.pairing, AccessPair::Case::OneInterval, threads.premise, barriers});
        continue;
      }
      if (mayPrecede)
        splitIntoCases(a, b, barriers, visit);
      if (mayFollow)
        splitIntoCases(b, a, barriers, visit);
    }
  }
}

/// Together with the call for the two exchanged, this covers both orders of issue.
void HappensBefore::splitIntoCases(const Event &first, const Event &second,
                                   BarrierIntervals &barriers,
                                   llvm::function_ref<void(const AccessPair &)> visit) {
  using enum AccessPair::Case;
  const Trace &trace = builder.trace;
  const ThreadPairs &threads = barriers.threads();
  const bool isWithinBlock = threads.pairing != Pairing::BetweenBlocks;
  const bool isByWorkGroup =
      tokenOf<EventToken>(first) != nullptr || tokenOf<EventToken>(second) != nullptr;
  const Pairing pairing =
      isByWorkGroup && isWithinBlock ? Pairing::WithinBlockOrSame : threads.pairing;
  auto outlastsBarriers = [&](const Event &earlier, const Event &later) {
    return accessAs<AsyncCopy>(earlier) != nullptr || lacksProxyFence(trace, earlier, later);
  };
  const bool firstOutlasts = outlastsBarriers(first, second);
  const bool secondOutlasts = outlastsBarriers(second, first);

  // In a loop with no barrier, an interval holds both orders of issue. The order in which the
  // earlier access outlasts barriers is left to the cases below.
  if (!firstOutlasts || !secondOutlasts)
    for (auto &[condition, thread] : barriers.between(first, second)) {
      const Instance other(second, &thread);
      if (firstOutlasts)
        condition = condition & precedes(other, first);
      else if (secondOutlasts)
        condition = condition & negate(precedes(other, first));
      visit({first, other, pairing, OneInterval, threads.premise & condition, barriers});
    }
  if (!firstOutlasts)
    return;

  Substitution thread = builder.secondThread(pairing, second.loop);
  const Instance later(second, &thread);
  // Counters that an inner loop carries on are past those of the copy when that loop ends.
  Term loopFacts = first.guard.pool().truth(true);
  for (const RolledLoop *loop = first.loop; loop != nullptr; loop = loop->parent)
    if (loop->parent != nullptr && !loop->parent->recurrences.empty())
      loopFacts = loopFacts & successorFacts(*loop, 1);
  Term isLater = negate(precedes(later, first));
  if (&first == &second && isWithinBlock)
    isLater = ite(accessAs<AsyncCopy>(first)->isShared, precedes(first, later), isLater);
  const bool isUnfenced = lacksProxyFence(trace, first, second);
  visit({first, later, pairing, isUnfenced ? Unfenced : AfterCopy,
         threads.premise & isLater & loopFacts, barriers});

  if (!threads.standsForOneThread || isByWorkGroup)
    return;
  Term isOwn = precedes(first, later) & loopFacts;
  for (auto [mine, theirs] : llvm::zip(trace.launch.self.thread, trace.launch.other.thread))
    isOwn = isOwn & equal(mine, theirs);
  visit({first, later, Pairing::WithinBlockOrSame, isUnfenced ? Unfenced : AfterOwnCopy, isOwn,
         barriers});
}

} // namespace gpuproof::prover
