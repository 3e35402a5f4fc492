// Where all atomic updates of a counter move it one way, the ranges that they move it over do not
// overlap: between two resets, and until it has gone all the way round (Lemma 4).
#include "prover/lemmas/Lemmas.h"
#include "prover/trace/ProgramOrder.h"
#include "smt/term/KnownBounds.h"
#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

const AtomicAccess &atomicOf(const Event &event) {
  return std::get<AtomicAccess>(accessOf(event).kind);
}

/// For how many values of the `coordinates`, which count from 0, a test such as `i < n` can hold.
/// Where they are the digits of `i`, no two give the same `i`.
std::optional<Integer> countPassing(Term test, llvm::ArrayRef<Term> coordinates,
                                    KnownBounds &bounds) {
  if (!test.isLiteral())
    return std::nullopt;
  const auto countOf = [&](Term term) {
    const Interval range = bounds.rangeOf(term);
    return range - Interval::point(range.low - 1);
  };
  const Polynomial form(test[0]);
  llvm::SmallVector<Monomial> digits;
  Interval count = Interval::point(1);
  for (const Term coordinate : coordinates)
    if (const Integer stride = form.coefficientOf(coordinate); stride != 0)
      digits.push_back({coordinate, stride});
    else
      count = count * countOf(coordinate);
  llvm::stable_sort(digits, [](const Monomial &a, const Monomial &b) {
    return magnitude(a.coefficient) < magnitude(b.coefficient);
  });
  Term index = test.pool().constant(0);
  for (const auto [digit, stride] : digits) {
    if (magnitude(stride) < countOf(index).high)
      return std::nullopt;
    index = index + digit * stride;
  }
  return (count * countOf(index)).high;
}

/// The counters in one object.
class Counters {
public:
  Counters(const ir::Object &object, ObligationBuilder &builder, std::vector<const Event *> adds)
      : builder(builder), pool(adds.front()->guard.pool()),
        isPerBlock(object.space == ir::Space::Shared), adds(std::move(adds)),
        bytes(accessOf(*this->adds.front()).bytes) {}

  /// False if the object is not used as counters.
  bool establish(llvm::ArrayRef<const Event *> otherWrites) {
    auto allMove = [&](Integer sign) {
      return llvm::all_of(adds, [&](const Event *add) {
        const Access &access = accessOf(*add);
        return access.bytes == bytes && mod(access.offset, bytes).constant() == 0 &&
               builder.refutesAt(*add, atMost(atomicOf(*add).addend * sign, -1));
      });
    };
    direction = allMove(1) ? 1 : allMove(-1) ? -1 : 0;
    if (direction == 0)
      return false;
    for (const Event *write : otherWrites) {
      if (!mayHitCounter(*write))
        continue;
      // A plain write is ordered with each fetch-add, or races with it. An atomic one need not be.
      if (accessOf(*write).atomicScope())
        return false;
      resets.push_back(write);
    }
    for (const Event *add : adds)
      total = total + travelOf(*add);
    return total.low <= modulus();
  }

  bool mayWrap() const { return total.high > modulus(); }

  /// That the two fetch-adds do not overlap, if they are different fetch-adds from one counter.
  Term relation(Term a, Term b) const {
    Terms holds;
    for (const Event *first : adds)
      for (const Event *second : adds)
        if (atomicOf(*first).old->symbol == a->symbol && atomicOf(*second).old->symbol == b->symbol)
          holds.push_back(relation(*first, a, *second, b));
    return pool.all(holds);
  }

  /// A result is no further from the counter's start than all the other fetch-adds can take it.
  void addBounds() {
    for (const Event *add : adds) {
      Term start = startOf(*add);
      if (!start || mayWrap())
        continue;
      Term travelled = mod((atomicOf(*add).old - start) * direction, modulus());
      Term holds = atMost(travelled + atomicOf(*add).addend * direction, total.high);
      if (adds.size() == 1 && add->loop == nullptr && atomicOf(*add).addend.is(Kind::Constant))
        holds = holds & lessOrEqual(travelled, (threads() - 1) * atomicOf(*add).addend * direction);
      builder.trace.facts.push_back(
          {implies(add->guard, holds), Fact::Source::Semantics, add->sequence + 1, add->loop});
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

  /// How far one instruction moves a counter at most, and how far it does in the smallest launch
  /// with the smallest amount.
  Interval travelOf(const Event &add) const {
    KnownBounds bounds(builder.setting() & add.guard);
    Interval amount =
        intersect(bounds.rangeOf(atomicOf(add).addend * direction), Interval::atLeast(0));
    // An amount that the user has bounded is meant to reach that bound.
    if (!atomicOf(add).addend.has(tag::Data) && amount.high != modulus() - 1 &&
        amount.high != modulus() / 2 - 1)
      amount.low = amount.high;
    Interval travel = bounds.rangeOf(threads()) * amount;
    const ThreadIds &ids = builder.trace.launch.self;
    Terms coordinates(ids.thread.begin(), ids.thread.end());
    if (!isPerBlock)
      llvm::append_range(coordinates, ids.block);
    for (const RolledLoop *loop = add.loop; loop != nullptr; loop = loop->parent) {
      // A loop that holds a reset starts the count anew, if the reset is sure; see `startOf`.
      if (resets.size() == 1 && loop->holds(resets.front()->loop) && startOf(add))
        break;
      Interval numbers = bounds.rangeOf(loop->iteration);
      bool isFixed =
          variablesOf({loop->continues}, ~Tags()).size() == 1 && numbers.high < twoTo(30);
      travel = travel * Interval{isFixed ? numbers.high + 1 : 1, numbers.high + 1};
      coordinates.push_back(loop->iteration);
    }
    for (const Term test : conjunctsOf(add.guard))
      if (const std::optional<Integer> count = countPassing(test, coordinates, bounds))
        travel.high = std::min(travel.high, (Interval::point(*count) * amount).high);
    travel.low = std::min(travel.low, travel.high);
    return travel;
  }

  bool mayHitCounter(const Event &write) const {
    return llvm::any_of(adds, [&](const Event *add) { return builder.mayOverlap(*add, write); });
  }

  /// What the counter held before its fetch-adds, or null if that is not known.
  Term startOf(const Event &add) const {
    const Access &access = accessOf(add);
    if (resets.empty())
      return isPerBlock ? Term() : builder.trace.contentsAtLaunch(access);
    // The usual reset: some thread of the block stores a constant before all the fetch-adds.
    const Event &reset = *resets.front();
    const Access &store = accessOf(reset);
    const auto *plain = store.as<PlainAccess>();
    if (resets.size() > 1 || plain == nullptr || !isPerBlock || store.bytes != bytes ||
        plain->stored.size() != 1 || !plain->stored[0].is(Kind::Constant) ||
        reset.sequence > adds.front()->sequence)
      return {};
    for (const RolledLoop *loop = reset.loop; loop != nullptr; loop = loop->parent)
      if (loop->continues.has(tag::Thread) ||
          !llvm::all_of(adds, [&](const Event *other) { return loop->holds(other->loop); }))
        return {};
    const Launch &launch = builder.trace.launch;
    Term lane = store.offset.has(tag::Thread) ? div(access.offset, bytes) : pool.constant(0);
    Substitution resetter(launch.self.thread[0], lane);
    resetter.set(launch.self.thread[1], pool.constant(0));
    resetter.set(launch.self.thread[2], pool.constant(0));
    Term isReset = atLeast(lane, 0) & less(lane, launch.blockSize[0]) & resetter(reset.guard) &
                   equal(resetter(store.offset), access.offset);
    return builder.refutesAt(add, negate(isReset)) ? plain->stored[0] : Term();
  }

  Term relation(const Event &first, Term a, const Event &second, Term b) const {
    auto instance = [](const Event &add, Term application) {
      Substitution actual;
      for (auto [formal, value] : llvm::zip(atomicOf(add).old->operands, application->operands))
        actual.set(formal, value);
      return actual;
    };
    Substitution one = instance(first, a);
    Substitution two = instance(second, b);
    Terms premises{one(first.guard), two(second.guard),
                   equal(one(accessOf(first).offset), two(accessOf(second).offset))};
    auto agreeOn = [&](Term variable) { return equal(one(variable), two(variable)); };
    auto isAtomic = [](const Event &add) {
      return accessOf(add).atomicScope() == ir::Scope::Device;
    };
    if (isPerBlock || !isAtomic(first) || !isAtomic(second))
      llvm::append_range(premises, llvm::map_range(builder.trace.launch.self.block, agreeOn));
    if (a->symbol == b->symbol)
      premises.push_back(negate(
          pool.all(llvm::to_vector(llvm::map_range(atomicOf(first).old->operands, agreeOn)))));
    for (const Event *reset : resets) {
      const RolledLoop *around = commonLoop(reset->loop, first.loop);
      if (around != commonLoop(reset->loop, second.loop) ||
          (reset->sequence < first.sequence) != (reset->sequence < second.sequence))
        return pool.truth(true);
      for (; around != nullptr; around = around->parent)
        premises.push_back(agreeOn(around->iteration));
    }
    Term gap = mod((b - a) * direction, modulus());
    Term firstAmount = one(atomicOf(first).addend) * direction;
    Term secondAmount = two(atomicOf(second).addend) * direction;
    premises.append({atLeast(firstAmount, 1), atLeast(secondAmount, 1)});
    return implies(pool.all(premises),
                   lessOrEqual(firstAmount, gap) & atMost(gap + secondAmount, modulus()));
  }

  ObligationBuilder &builder;
  TermPool &pool;
  bool isPerBlock;
  std::vector<const Event *> adds;
  std::vector<const Event *> resets;
  Integer bytes;
  Integer direction = 0;
  Interval total = Interval::point(0);
};

} // namespace

void relateAtomicCounters(const analysis::Facts &facts, ObligationBuilder &builder,
                          std::set<ir::ObjectId> &assumedNotToWrap) {
  const ir::Kernel &kernel = facts.kernel;
  auto isUsed = [&](const Event *add) {
    return llvm::any_of(kernel.values, [&](const ir::Instruction &user) {
      return llvm::is_contained(user.operands, add->instruction);
    });
  };
  for (ir::ObjectId object : kernel.objects.ids()) {
    if (builder.trace.untracked.test(indexOf(object)) ||
        kernel.objects[object].space == ir::Space::Private)
      continue;
    std::vector<const Event *> adds;
    std::vector<const Event *> otherWrites;
    for (const Event *event : builder.trace.accessesTo(object))
      if (accessAs<AtomicAccess>(*event) != nullptr && atomicOf(*event).addend &&
          !accessOf(*event).owner)
        adds.push_back(event);
      else if (accessOf(*event).writes)
        otherWrites.push_back(event);
    if (llvm::none_of(adds, isUsed))
      continue;
    auto counters = std::make_shared<Counters>(kernel.objects[object], builder, adds);
    if (!counters->establish(otherWrites))
      continue;
    std::vector<const Symbol *> symbols;
    symbols.reserve(adds.size());
    for (const Event *add : adds)
      symbols.push_back(atomicOf(*add).old->symbol);
    builder.relate(symbols, [counters, object, &assumedNotToWrap](Term a, Term b) {
      if (counters->mayWrap())
        assumedNotToWrap.insert(object);
      return counters->relation(a, b);
    });
    counters->addBounds();
  }
}

} // namespace gpuproof::prover
