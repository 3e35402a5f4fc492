// Where all atomic updates of a counter move it one way, the stretches that they move it over do
// not overlap: between two resets, and until it has gone all the way round.
#include "prover/lemmas/Lemmas.h"
#include "prover/trace/ProgramOrder.h"
#include "smt/term/KnownBounds.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// The counters in one object.
class Counters {
public:
  Counters(const ir::Object &object, ObligationBuilder &builder, std::vector<const Event *> draws)
      : builder(builder), pool(draws.front()->guard.pool()),
        isPerBlock(object.space == ir::Space::Shared), draws(std::move(draws)),
        bytes(accessOf(*this->draws.front()).bytes) {}

  /// False if the object is not used as counters.
  bool establish(llvm::ArrayRef<const Event *> otherWrites) {
    auto allMove = [&](Integer sign) {
      return llvm::all_of(draws, [&](const Event *draw) {
        const Access &access = accessOf(*draw);
        return access.bytes == bytes && mod(access.offset, bytes).constant() == 0 &&
               builder.refutes(draw->guard & atMost(access.amount * sign, -1), std::nullopt,
                               ObligationBuilder::at(*draw));
      });
    };
    direction = allMove(1) ? 1 : allMove(-1) ? -1 : 0;
    if (direction == 0)
      return false;
    for (const Event *write : otherWrites) {
      if (!mayHitCounter(*write))
        continue;
      // A plain write is ordered with each draw, or races with it. An atomic one need not be.
      if (accessOf(*write).atomicScope)
        return false;
      resets.push_back(write);
    }
    for (const Event *draw : draws)
      total = total + travelOf(*draw);
    return total.low <= modulus();
  }

  bool mayWrap() const { return total.high > modulus(); }

  /// That the two draws do not overlap, if they are different draws from one counter.
  Term relation(Term a, Term b) const {
    Terms holds;
    for (const Event *first : draws)
      for (const Event *second : draws)
        if (accessOf(*first).ticket->symbol == a->symbol &&
            accessOf(*second).ticket->symbol == b->symbol)
          holds.push_back(relation(*first, a, *second, b));
    return pool.all(holds);
  }

  /// A ticket is no further from the counter's start than all the other draws can take it.
  void addBounds() {
    for (const Event *draw : draws) {
      const Access &access = accessOf(*draw);
      Term start = startOf(*draw);
      if (!start || mayWrap())
        continue;
      Term travelled = mod((access.ticket - start) * direction, modulus());
      Term holds = atMost(travelled + access.amount * direction, total.high);
      if (draws.size() == 1 && draw->loop == nullptr && access.amount.is(Kind::Constant))
        holds = holds & lessOrEqual(travelled, (threads() - 1) * access.amount * direction);
      builder.trace.facts.push_back(
          {implies(draw->guard, holds), Fact::Source::Semantics, draw->sequence + 1, draw->loop});
    }
  }

private:
  Integer modulus() const { return twoTo(8 * bytes); }

  Term threads() const {
    const Launch &launch = builder.trace.launch;
    Term count = pool.constant(1);
    for (size_t axis = 0; axis < 3; ++axis)
      count =
          count * launch.blockSize[axis] * (isPerBlock ? pool.constant(1) : launch.gridSize[axis]);
    return count;
  }

  /// How far one site moves a counter at most, and how far it does in the smallest launch with the
  /// smallest amount.
  Interval travelOf(const Event &draw) const {
    KnownBounds context(builder.setting() & draw.guard);
    Interval amount =
        intersect(context.rangeOf(accessOf(draw).amount * direction), Interval::atLeast(0));
    // An amount that the user has bounded is meant to reach that bound.
    if (!accessOf(draw).amount.has(tag::Data) && amount.high != modulus() - 1 &&
        amount.high != modulus() / 2 - 1)
      amount.low = amount.high;
    Interval travel = context.rangeOf(threads()) * amount;
    for (const RolledLoop *loop = draw.loop; loop != nullptr; loop = loop->parent) {
      // A loop that holds a reset starts the count anew, if the reset is sure; see `startOf`.
      if (resets.size() == 1 && loop->holds(resets.front()->loop) && startOf(draw))
        break;
      Interval numbers = context.rangeOf(loop->iteration);
      bool isFixed =
          variablesOf({loop->continues}, ~Tags()).size() == 1 && numbers.high < twoTo(30);
      travel = travel * Interval{isFixed ? numbers.high + 1 : 1, numbers.high + 1};
    }
    return travel;
  }

  bool mayHitCounter(const Event &write) const {
    return llvm::any_of(draws, [&](const Event *draw) {
      return llvm::any_of(
          std::array{Pairing::WithinBlockOrSame, Pairing::BetweenBlocks}, [&](Pairing pairing) {
            Substitution second = builder.secondThread(pairing, write.loop);
            Term meet = within(accessOf(*draw).offset - second(accessOf(write).offset),
                               {1 - bytes, accessOf(write).bytes - 1});
            return !builder.refutes(
                meet & draw->guard & second(write.guard), pairing,
                {ObligationBuilder::at(*draw), ObligationBuilder::at(write, &second)});
          });
    });
  }

  /// What the counter held before its draws, or null if that is not known.
  Term startOf(const Event &draw) const {
    const Access &access = accessOf(draw);
    if (resets.empty()) {
      for (const auto &[symbol, contents] : builder.trace.contents)
        if (contents.object == access.object && contents.isAtLaunch &&
            Integer{contents.bytes} == bytes && !isPerBlock)
          return pool.apply(symbol, {access.offset});
      return {};
    }
    // The usual reset: some thread of the block stores a constant before all the draws.
    const Event &reset = *resets.front();
    const Access &store = accessOf(reset);
    if (resets.size() > 1 || !isPerBlock || store.bytes != bytes || store.stored.size() != 1 ||
        !store.stored[0].is(Kind::Constant) || reset.sequence > draws.front()->sequence)
      return {};
    for (const RolledLoop *loop = reset.loop; loop != nullptr; loop = loop->parent)
      if (loop->continues.has(tag::Thread) ||
          !llvm::all_of(draws, [&](const Event *other) { return loop->holds(other->loop); }))
        return {};
    const Launch &launch = builder.trace.launch;
    Term lane = store.offset.has(tag::Thread) ? div(access.offset, bytes) : pool.constant(0);
    Substitution resetter(launch.self.thread[0], lane);
    resetter.set(launch.self.thread[1], pool.constant(0));
    resetter.set(launch.self.thread[2], pool.constant(0));
    Term isReset = atLeast(lane, 0) & less(lane, launch.blockSize[0]) & resetter(reset.guard) &
                   equal(resetter(store.offset), access.offset);
    return builder.refutes(draw.guard & negate(isReset), std::nullopt, ObligationBuilder::at(draw))
               ? store.stored[0]
               : Term();
  }

  Term relation(const Event &first, Term a, const Event &second, Term b) const {
    auto instance = [](const Event &draw, Term application) {
      Substitution actual;
      for (auto [formal, value] : llvm::zip(accessOf(draw).ticket->operands, application->operands))
        actual.set(formal, value);
      return actual;
    };
    Substitution one = instance(first, a);
    Substitution two = instance(second, b);
    Terms premises{one(first.guard), two(second.guard),
                   equal(one(accessOf(first).offset), two(accessOf(second).offset))};
    auto agreeOn = [&](Term variable) { return equal(one(variable), two(variable)); };
    auto isAtomic = [](const Event &draw) {
      return accessOf(draw).atomicScope == ir::Scope::Device;
    };
    if (isPerBlock || !isAtomic(first) || !isAtomic(second))
      llvm::append_range(premises, llvm::map_range(builder.trace.launch.self.block, agreeOn));
    if (a->symbol == b->symbol)
      premises.push_back(negate(
          pool.all(llvm::to_vector(llvm::map_range(accessOf(first).ticket->operands, agreeOn)))));
    for (const Event *reset : resets) {
      const RolledLoop *around = commonLoop(reset->loop, first.loop);
      if (around != commonLoop(reset->loop, second.loop) ||
          (reset->sequence < first.sequence) != (reset->sequence < second.sequence))
        return pool.truth(true);
      for (; around != nullptr; around = around->parent)
        premises.push_back(agreeOn(around->iteration));
    }
    Term gap = mod((b - a) * direction, modulus());
    Term firstAmount = one(accessOf(first).amount) * direction;
    Term secondAmount = two(accessOf(second).amount) * direction;
    premises.append({atLeast(firstAmount, 1), atLeast(secondAmount, 1)});
    return implies(pool.all(premises),
                   lessOrEqual(firstAmount, gap) & atMost(gap + secondAmount, modulus()));
  }

  ObligationBuilder &builder;
  TermPool &pool;
  bool isPerBlock;
  std::vector<const Event *> draws;
  std::vector<const Event *> resets;
  Integer bytes;
  Integer direction = 0;
  Interval total = Interval::point(0);
};

} // namespace

void relateAtomicCounters(const analysis::Facts &facts, ObligationBuilder &builder,
                          std::set<ir::ObjectId> &assumedNotToWrap) {
  const ir::Kernel &kernel = facts.kernel;
  ir::Table<ir::ObjectId, std::vector<const Event *>> draws(kernel.objects.size());
  ir::Table<ir::ObjectId, std::vector<const Event *>> otherWrites(kernel.objects.size());
  for (const Event &event : builder.trace.events)
    if (const auto *access = event.as<Access>(); access != nullptr && access->writes)
      (access->amount && !access->owner ? draws : otherWrites)[access->object].push_back(&event);

  auto isUsed = [&](const Event *draw) {
    return llvm::any_of(kernel.values, [&](const ir::Instruction &user) {
      return llvm::is_contained(user.operands, draw->instruction);
    });
  };
  for (ir::ObjectId object : kernel.objects.ids()) {
    if (builder.trace.untracked.test(indexOf(object)) ||
        kernel.objects[object].space == ir::Space::Private || llvm::none_of(draws[object], isUsed))
      continue;
    auto counters = std::make_shared<Counters>(kernel.objects[object], builder, draws[object]);
    if (!counters->establish(otherWrites[object]))
      continue;
    std::vector<const Symbol *> symbols;
    for (const Event *draw : draws[object])
      symbols.push_back(accessOf(*draw).ticket->symbol);
    builder.relate(symbols, [counters, object, &assumedNotToWrap](Term a, Term b) {
      if (counters->mayWrap())
        assumedNotToWrap.insert(object);
      return counters->relation(a, b);
    });
    counters->addBounds();
  }
}

} // namespace gpuproof::prover
