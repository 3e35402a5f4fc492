// Indices, conditions and pointers that pass through memory or round a loop.
#include "test/differential/generate/Phases.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

Expr someThread(Writer &w) { return w.random.chance(70) ? Expr(0) : w.threads - 1; }

/// One thread decides, and the block follows.
void broadcast(Writer &w) {
  const Expr flag = tile(w, {anyInteger(w)}, 1);
  const Expr cells = w.array(Space::Shared, {}, {w.capacity});
  w.when(w.thread == someThread(w), [&] { w.assign(flag[0], ownValue(w)); });
  w.sync(flag);
  w.when(flag[0] % 2 != w.random.below(2), [&] {
    w.assign(cells[w.thread], ownValue(w));
    w.sync(cells);
    emit(w, cells[neighbour(w)]);
  });
}

/// The loop goes on until one thread says that it is done.
void untilDone(Writer &w) {
  const Expr flag = tile(w, {}, 1);
  const Expr leader = w.thread == someThread(w);
  const Expr rounds = uniformCount(w, 4);
  const Expr round = w.let(anyWord(w), 0);
  w.loop(1, [&] {
    w.when(leader, [&] { w.assign(flag[0], round >= rounds); });
    w.sync(flag);
    const Expr isDone = w.let(flag[0]);
    w.sync(flag);
    w.when(isDone != 0, [&] { w.add(Kind::Break); });
    w.assign(round, round + 1);
  });
  emit(w, round);
}

/// A table of indices is made in one step and used in the next.
void indexTable(Writer &w) {
  const Expr &t = w.thread;
  const Expr table = tile(w, {anyInteger(w)}, w.capacity);
  const Expr cells = w.array(Space::Shared, {}, {w.capacity});
  const bool isOwn = w.random.chance(50);
  w.assign(table[t], permuted(w, t));
  const auto use = [&] {
    if (!isOwn)
      w.sync(table);
    const Expr value = ownValue(w);
    w.assign(cells[table[isOwn ? t : w.threads - 1 - t]], value);
  };
  if (w.random.chance(50))
    use();
  if (w.random.chance(60) || w.slips()) {
    w.evaluate(barrier(FenceBoth));
    const Expr next =
        w.slips(50) ? w.random.pick({t / 2, t + 1, minimum(t, w.capacity - 2)}) : w.threads - 1 - t;
    w.when(w.hasSlipped() ? varyingCondition(w) : Expr(1), [&] { w.assign(table[t], next); });
  }
  w.evaluate(barrier(FenceShared));
  use();
  w.sync(cells);
  emit(w, cells[t]);
}

/// A cursor lives in memory, and each iteration moves it on.
void cursorInMemory(Writer &w) {
  const Expr &t = w.thread;
  const int steps = w.random.between(2, 4);
  const bool isPrivate = w.random.chance(50);
  const Type element{anyWord(w)};
  const Expr cursors =
      isPrivate ? w.array(Space::Private, element, {2}) : tile(w, element, w.capacity);
  const Expr cursor = cursors[isPrivate ? t % 2 : t];
  const Expr cells = w.array(Space::Shared, {}, {w.capacity * steps});
  w.assign(cursor, t * steps);
  const Expr count = uniformCount(w, w.slips(50) ? steps + 1 : steps);
  repeat(w, count, [&](const Expr &) {
    w.assign(cells[cursor], ownValue(w));
    w.assign(cursor, cursor + 1);
  });
  emit(w, cursor);
}

/// A variable holds what the previous iteration left, and what follows the loop sees the last.
void lagBehind(Writer &w) {
  const int steps = w.random.between(2, 6);
  const Expr cells = w.array(Space::Shared, {}, {w.capacity * steps});
  fill(w, cells, w.capacity * steps);
  const Expr base = w.let(Scalar::Int, w.thread * steps);
  const Expr last = w.let(Scalar::Int, w.slips() ? w.random.pick({-1, steps}) : 0);
  const Expr count = w.random.chance(50) ? uniformCount(w, steps) : varyingCount(w, steps);
  repeat(w, count, [&](const Expr &i) {
    w.assign(cells[base + last], ownValue(w));
    w.assign(last, i);
    if (w.random.chance(30))
      w.when(varyingCondition(w), [&] { w.add(w.random.pick({Kind::Break, Kind::Continue})); });
  });
  if (w.random.chance(50))
    emit(w, cells[base + last]);
}

void stack(Writer &w) {
  const int depth = w.random.between(2, 6);
  const Expr items = w.array(Space::Private, {anyWord(w)}, {depth});
  const Expr top = w.let(anyInteger(w), 0);
  const Expr sum = w.let(Scalar::UInt, 0);
  repeat(w, uniformCount(w), [&](const Expr &i) {
    w.when(
        w.input()[w.thread + i] % 3 != 2 && top < depth,
        [&] {
          w.assign(items[top], i);
          w.assign(top, top + 1);
        },
        [&] {
          w.when(top > 0, [&] {
            w.assign(top, top - 1);
            w.assign(sum, sum + items[top]);
          });
        });
  });
  emit(w, sum);
}

/// A private array holds the offsets of the thread's elements.
void privateTable(Writer &w) {
  const int length = w.random.between(2, 4);
  const Expr offsets = w.array(Space::Private, {anyInteger(w)}, {length});
  const Expr cells = tile(w, anyElement(w), w.capacity * length);
  fill(w, cells, w.capacity * length);
  repeat(w, length, [&](const Expr &i) { w.assign(offsets[i], length - 1 - i); });
  if (w.random.chance(50)) {
    const Expr value = w.slips() ? length : 0;
    w.assign(offsets[varyingCount(w, length - 1)], value);
  }
  const Expr value = ownValue(w);
  w.assign(cells[w.thread * length + offsets[varyingCount(w, length - 1)]], value);
  w.sync(cells);
  emit(w, cells[neighbour(w)]);
}

/// A pointer leads into one of two arrays, of which the second may be too short.
void chooseArray(Writer &w) {
  const Space space = w.random.pick({Space::Shared, Space::Shared, Space::Private});
  const int length = space == Space::Shared ? w.capacity : 3;
  const Expr index = space == Space::Shared ? permuted(w, w.thread) : varyingCount(w, length - 1);
  const Expr first = w.array(space, {}, {length});
  const Expr second = w.array(space, {}, {w.slips(50) ? length - 1 : length});
  const Expr condition = w.random.chance(50) ? uniformCondition(w) : varyingCondition(w);
  const int sort = w.random.below(3);
  const Expr pointer = w.let(sort == 0 ? choice(condition, first, second) : first);
  const auto store = [&] { w.assign(pointer[index], ownValue(w)); };
  const auto turn = [&] { w.when(condition, [&] { w.assign(pointer, second); }); };
  if (sort == 2)
    return repeat(w, uniformCount(w), [&](const Expr &) {
      store();
      turn();
    });
  if (sort == 1)
    turn();
  store();
  emit(w, pointer[index]);
}

/// The whole block returns before a barrier, or some threads do after the last.
void returnEarly(Writer &w) {
  const Expr cells = tile(w, anyElement(w), w.capacity);
  fill(w, cells, w.capacity);
  const auto leave = [&](bool isUniform) {
    w.when(isUniform ? uniformCondition(w) : varyingCondition(w), [&] { w.add(Kind::Return); });
  };
  const auto share = [&] {
    leave(!w.slips());
    w.assign(cells[w.thread], ownValue(w));
    w.sync(cells);
  };
  if (w.random.chance(50))
    share();
  else
    repeat(w, uniformCount(w), [&](const Expr &) { share(); });
  leave(false);
  emit(w, cells[neighbour(w)]);
}

/// The trip count of a loop with a barrier looks as if it depended on the thread.
void uniformInDisguise(Writer &w) {
  const Expr &t = w.thread;
  const Expr cells = tile(w, {}, w.capacity);
  const Expr rounds = uniformCount(w, 4) + 1;
  const Expr i = w.let(anyWord(w), t);
  const Expr end = w.slips(50) ? w.random.pick({rounds * w.threads + 1, rounds + w.threads,
                                                (rounds + 1) * w.threads - 1})
                               : rounds * w.threads;
  repeatWhile(w, i < end, true, [&] {
    w.assign(cells[t], i);
    w.sync(cells);
    w.assign(i, i + w.threads);
  });
  emit(w, i);
}

constexpr auto Table = std::to_array<Phase>({
    {"broadcast", broadcast, 3},
    {"until-done", untilDone, 2},
    {"index-table", indexTable, 4},
    {"cursor-in-memory", cursorInMemory, 3},
    {"lag-behind", lagBehind, 3},
    {"stack", stack, 2},
    {"private-table", privateTable, 3},
    {"choose-array", chooseArray, 3},
    {"return-early", returnEarly, 3, Phase::ComesLast},
    {"uniform-in-disguise", uniformInDisguise, 2},
});

} // namespace

std::span<const Phase> steeringPhases() { return Table; }

} // namespace gpuproof::differential
