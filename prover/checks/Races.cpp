// Two accesses race if they overlap, conflict, and neither happens before the other (Lemma 13).
#include "prover/checks/AccessGroups.h"
#include "prover/checks/Checks.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

bool isLoadByWarp(const Access &access) {
  return access.is(ir::AccessMode::ByWarp) && !access.writes;
}

bool conflict(const Access &a, const Access &b, const ThreadPairs &threads) {
  auto isOwnWrite = [](const Access &access) {
    return access.writes && !access.is(ir::AccessMode::ByWarp);
  };
  if (threads.needsWholeWarp)
    return (isLoadByWarp(a) && isOwnWrite(b)) || (isLoadByWarp(b) && isOwnWrite(a));
  const ir::Scope needed = threads.pairing == Pairing::WithinBlock ? ir::Scope::Block
                           : threads.isNear                        ? ir::Scope::Cluster
                                                                   : ir::Scope::Device;
  return (a.writes || b.writes) && !(a.atomicScope() >= needed && b.atomicScope() >= needed);
}

/// That two overlapping accesses are not writes that leave the same bytes.
Term storeDifferently(const Access &first, const Access &other, Substitution &second) {
  TermPool &pool = first.offset.pool();
  const auto *a = first.as<PlainAccess>();
  const auto *b = other.as<PlainAccess>();
  auto isZero = [](Term piece) { return piece.constant() == 0; };
  if (a == nullptr || b == nullptr || a->stored.empty() || b->stored.empty())
    return pool.truth(true);
  if (llvm::all_of(a->stored, isZero) && llvm::all_of(b->stored, isZero))
    return pool.truth(false);
  if (a->pieceBytes != b->pieceBytes || a->stored.size() != b->stored.size())
    return pool.truth(true);
  Terms agreements{equal(first.offset, second(other.offset))};
  for (auto [mine, theirs] : llvm::zip(a->stored, b->stored))
    agreements.push_back(equal(mod(mine - second(theirs), twoTo(8 * a->pieceBytes)), 0));
  return negate(pool.all(agreements));
}

/// `storeDifferently` compares only writes of just the same bytes.
bool areShiftedWrites(Instance first, Instance second, const Model &model) {
  const Access &a = accessOf(first.event);
  const Access &b = accessOf(second.event);
  return a.as<PlainAccess>() != nullptr && b.as<PlainAccess>() != nullptr && a.writes && b.writes &&
         (a.bytes != b.bytes ||
          unlessTooLarge([&] { return model.evaluate(first(a.offset) - second(b.offset)) != 0; },
                         false));
}

/// The races on one object.
class RaceCheck {
public:
  RaceCheck(CheckContext &context, llvm::ArrayRef<const Event *> accesses)
      : context(context), builder(context.builder), order(context.happensBefore()),
        accesses(accesses),
        hasPeers(
            llvm::any_of(accesses, [](const Event *event) { return !!accessOf(*event).owner; })) {}

  void run(ir::Space space) {
    for (Pairing pairing : {Pairing::WithinBlock, Pairing::BetweenBlocks}) {
      const bool isBetween = pairing == Pairing::BetweenBlocks;
      if (isBetween && (context.options.onlyWithinBlocks || builder.setting(pairing).isFalse()))
        continue;
      AccessGroups groups(builder, pairing, accesses);
      for (const ThreadPairs &threads : classesOf(builder.trace, pairing))
        if (!isBetween || space != ir::Space::Shared || (threads.isNear && hasPeers))
          checkPairs(groups, threads);
    }
    // Any lane may be the one that loads a share of a matrix, whichever lane wrote it.
    if (llvm::any_of(accesses, [](const Event *event) { return isLoadByWarp(accessOf(*event)); })) {
      AccessGroups groups(builder, Pairing::WithinBlockOrSame, accesses);
      const Term lanes = builder.setting().pool().constant(ir::WarpLanes);
      checkPairs(groups, {.pairing = Pairing::WithinBlockOrSame,
                          .premise = builder.trace.launch.inSameRun(lanes),
                          .isNear = true,
                          .needsWholeWarp = true});
    }
  }

private:
  void checkPairs(AccessGroups &groups, const ThreadPairs &threads) {
    auto mayConflict = [&](size_t i, size_t j) {
      return groups.mayMeet(i, j) &&
             conflict(accessOf(*accesses[i]), accessOf(*accesses[j]), threads);
    };
    Statistics &statistics = builder.solver.environment.statistics;
    order.forEachCandidate(accesses, threads, mayConflict, [&](const AccessPair &pair) {
      const size_t queriesBefore = statistics.z3Queries;
      examine(pair);
      ++statistics.pairs;
      statistics.pairsForZ3 += statistics.z3Queries > queriesBefore ? 1 : 0;
    });
  }

  void examine(const AccessPair &pair) {
    const Event &first = pair.first.event;
    const Event &other = pair.second.event;
    Substitution &second = *pair.second.thread;
    const ProofObligation obligation{ir::Check::Race, &first, &other, pair.pairing};
    Term meet = overlap(accessOf(first), accessOf(other), second);
    // The addresses alone often settle it, and many pairs differ by the same term.
    if (pair.condition.isFalse() || meet.isFalse() || !context.sink.wants(obligation) ||
        builder.solver.refutesCheaply(meet & builder.setting(pair.pairing)))
      return;
    if (hasPeers)
      meet = meet & equal(ownerOf(accessOf(first)), second(ownerOf(accessOf(other))));
    const Term race = meet & order.mayBeConcurrent(pair) & first.guard & second(other.guard);
    const std::array<ProgramPoint, 2> points{{{first}, {other, &second}}};
    // Tests of data seldom keep two indices apart, and without them more pairs ask the same.
    Terms onIds = conjunctsOf(race);
    llvm::erase_if(onIds, [idle = meet.has(tag::Data) ? tag::Opaque : tag::Data](Term conjunct) {
      return conjunct.has(idle);
    });
    if (Term plain = race.pool().all(onIds);
        plain != race && !meet.has(tag::Opaque) && builder.refutes(plain, pair.pairing, points))
      return;
    std::optional<Counterexample> found = builder.examine(race, pair.pairing, points);
    if (found && !context.options.strict) {
      if (Term differ = storeDifferently(accessOf(first), accessOf(other), second);
          !differ.isTrue())
        found = builder.examine(race & differ, pair.pairing, points);
      if (!found)
        context.sink.tolerate(obligation);
      else if (found->answer.isSatisfied() &&
               areShiftedWrites(first, {other, &second}, *found->answer.model))
        found->approximation = Approximation::PartialOverlap;
    }
    if (found)
      context.sink.suspect(obligation, *found);
  }

  Term ownerOf(const Access &access) const {
    const Launch &launch = builder.trace.launch;
    return access.owner ? access.owner : launch.blockRankOf(launch.self);
  }

  CheckContext &context;
  ObligationBuilder &builder;
  HappensBefore &order;
  llvm::ArrayRef<const Event *> accesses;
  bool hasPeers;
};

} // namespace

void checkRaces(CheckContext &context) {
  // The memory model leans on the conditions of happens-before even where no pair is examined.
  context.happensBefore();
  checkPeers(context);
  const ir::Kernel &kernel = context.facts.kernel;
  for (ir::ObjectId object : kernel.objects.ids()) {
    const std::vector<const Event *> accesses = context.builder.trace.accessesTo(object);
    if (const ir::Space space = kernel.objects[object].space;
        space != ir::Space::Private &&
        llvm::any_of(accesses, [](const Event *event) { return accessOf(*event).writes; }))
      RaceCheck(context, accesses).run(space);
  }
  checkCoherence(context);
}

} // namespace gpuproof::prover
