// Memory and variables of which only a part is written, and lanes that are not there.
#include "test/differential/generate/Phases.h"
#include "test/differential/generate/Teamwork.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

/// `bound`, or by a slip one more.
Expr upTo(Writer &w, const Expr &bound) { return w.slips() ? bound + 1 : bound; }

/// Takes the value through arithmetic, a loop or a tile, back to the thread that had it.
Expr detour(Writer &w, const Expr &value) {
  Expr held = w.let(Scalar::UInt, value);
  switch (w.random.below(4)) {
  case 0:
    repeat(w, uniformCount(w), [&](const Expr &i) { w.assign(held, held * 3 + i); });
    return held;
  case 1: {
    const Expr late = w.let(Scalar::UInt, 0);
    const Expr later = w.let(Scalar::UInt, 0);
    repeat(w, uniformCount(w), [&](const Expr &) {
      w.assign(later, late);
      w.assign(late, held);
    });
    return later;
  }
  case 2: {
    const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
    const Expr slot = w.let(permuted(w, w.thread));
    w.assign(cells[slot], held);
    w.sync(cells);
    return cells[slot];
  }
  default:
    return held ^ 5;
  }
}

/// Lets the value reach global memory, an address or a branch, where `condition` holds.
void useIf(Writer &w, const Expr &condition, const Expr &value) {
  const int sort = w.random.below(4);
  if (sort == 0)
    return emit(w, choice(condition, value, 0));
  w.when(condition, [&] {
    if (sort == 1)
      emit(w, w.input()[value.as(Scalar::UInt) % 4]);
    else if (sort == 2)
      w.when(value > 1, [&] { emit(w, w.thread); });
    else
      emit(w, value);
  });
}

/// All threads read and compute, and those beyond the tile's edge drop what they have.
void partialTile(Writer &w) {
  const Expr &t = w.thread;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr count = w.let(uniformCount(w, w.capacity));
  const Expr slot = w.let(permuted(w, t));
  w.when(slot < count, [&] { w.assign(cells[slot], ownValue(w)); });
  w.sync(cells);
  const Expr other = w.let(neighbour(w));
  const Expr value = detour(w, cells[other]);
  useIf(w, other < upTo(w, count), value);
}

/// The block fills a table in strides, up to a length that it agrees on.
void stridedFill(Writer &w) {
  const int room = w.random.between(3, 3 * w.capacity);
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {room + 1});
  const Expr length = w.let(uniformCount(w, room));
  const Expr i = w.let(anyWord(w), w.thread);
  const Expr stride = upTo(w, w.threads);
  w.loop(
      i < length,
      [&] {
        if (w.slips(20))
          w.when(i == w.random.below(room), [&] { w.add(Kind::Break); });
        w.assign(cells[i], i);
      },
      [&] { w.assign(i, i + stride); });
  w.sync(cells);
  const Expr sum = w.let(Scalar::UInt, 0);
  repeat(w, upTo(w, length), [&](const Expr &j) { w.assign(sum, sum + cells[j]); });
  emit(w, sum);
}

/// A thread keeps some of the numbers that it sees, and then goes through them.
void privateList(Writer &w) {
  const int room = w.random.between(2, 6);
  const Expr items = w.array(Space::Private, {Scalar::UInt}, {room + 1});
  const Expr count = w.let(anyWord(w), 0);
  repeat(w, uniformCount(w), [&](const Expr &i) {
    w.when(w.input()[w.thread + i] % 3 != 2 && count < room, [&] {
      w.when(w.slips() ? i != 1 : Expr(1), [&] { w.assign(items[count], i); });
      w.assign(count, count + 1);
    });
  });
  const Expr sum = w.let(Scalar::UInt, 0);
  repeat(w, upTo(w, count), [&](const Expr &j) { w.assign(sum, sum + items[j]); });
  emit(w, sum);
}

/// A variable is set on one path, or by the iteration before.
void lateValue(Writer &w) {
  const Expr value = w.array(Space::Private, {Scalar::UInt}, {1})[0];
  const int bound = w.random.between(1, w.capacity - 1);
  if (w.random.chance(50)) {
    w.when(w.thread < bound, [&] { w.assign(value, ownValue(w)); });
    const Expr result = detour(w, value);
    return useIf(w, w.thread < upTo(w, bound), result);
  }
  repeat(w, uniformCount(w), [&](const Expr &i) {
    useIf(w, upTo(w, i) > 0, value);
    w.assign(value, i);
  });
}

/// The last threads return before a barrier, and the others read only each other's cells.
void spareThreads(Writer &w) {
  const Expr &t = w.thread;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr count = w.let(uniformCount(w, w.capacity));
  const auto leave = [&] { w.when(t >= count, [&] { w.add(Kind::Return); }); };
  const bool writesFirst = w.random.chance(50);
  w.program.isCorrect &= !w.program.strict;
  if (!writesFirst)
    leave();
  w.assign(cells[t], ownValue(w));
  if (writesFirst)
    leave();
  w.sync(cells);
  const Expr other = w.let(neighbour(w));
  w.when(other < upTo(w, count), [&] { emit(w, cells[other]); });
}

/// The last lanes have returned, and what a shuffle gives from them is dropped.
void absentLanes(Writer &w) {
  const Expr &t = w.thread;
  const Expr count = w.let(uniformCount(w, w.capacity));
  const Expr sum = w.let(Scalar::UInt, ownValue(w));
  w.when(t >= count, [&] { w.add(Kind::Return); });
  const Expr gap = w.let(anyWord(w), w.random.pick({1, 2, 16}));
  const Expr end = upTo(w, count);
  w.loop(
      gap > 0,
      [&] {
        const Expr other = w.let(call(Primitive::ShuffleDown, {allLanes(), sum, gap, 32}));
        w.when(t + gap < end, [&] { w.assign(sum, sum + other); });
      },
      [&] { w.assign(gap, gap / 2); });
  useIf(w, laneOf(w) == 0, sum);
}

constexpr auto Table = std::to_array<Phase>({
    {"partial-tile", partialTile, 5},
    {"strided-fill", stridedFill, 3},
    {"private-list", privateList, 2},
    {"late-value", lateValue, 3},
    {"spare-threads", spareThreads, 4, Phase::NeedsCuda | Phase::ComesLast},
});

constexpr auto CooperativeTable = std::to_array<Phase>({
    {"absent-lanes", absentLanes, 4, Phase::NeedsCuda | Phase::ComesLast},
});

} // namespace

std::span<const Phase> definednessPhases() { return Table; }
std::span<const Phase> cooperativeDefinednessPhases() { return CooperativeTable; }

} // namespace gpuproof::differential
