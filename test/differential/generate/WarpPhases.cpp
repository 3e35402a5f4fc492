// Warps and tiles that are not in lock step: their barriers, shuffles, votes and matrices.
#include "test/differential/generate/Phases.h"
#include "test/differential/generate/Teamwork.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;
using enum Primitive;

int anyTeam(Writer &w) { return w.random.pick({2, 4, 8, 16, 16, 32, 32, 32}); }

Expr lanesBelow(const Expr &lane) { return (literal(Scalar::UInt, 1) << lane) - 1; }

void teamExchange(Writer &w) {
  const int size = anyTeam(w);
  const Expr cells = tile(w, {Scalar::UInt}, w.capacity);
  const Expr sum = w.let(Scalar::UInt, ownValue(w));
  const Expr other = teamMate(w, w.slips(15) ? 2 * size : size);
  const auto round = [&] { exchangeWith(w, cells, other, sum, [&] { meetTeam(w, size); }); };
  const int sort = w.random.below(5);
  if (sort == 0)
    w.when(teamCondition(w, w.slips(25) ? size / 2 : size), round);
  else if (sort == 1)
    repeat(w, uniformCount(w), [&](const Expr &) { round(); });
  else if (sort == 2)
    repeat(w, (w.thread / size % 3).as(Scalar::Int), [&](const Expr &) { round(); });
  else if (sort == 3)
    w.when(varyingCondition(w), round, round);
  else
    round();
  emit(w, sum);
}

/// Order is transitive: data passes through a team and then through a larger one.
void teamRelay(Writer &w) {
  const int size = w.random.pick({2, 4, 8});
  const Expr &t = w.thread;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  w.assign(cells[t], ownValue(w));
  meetTeam(w, size);
  w.when(t % size == 0, [&] { w.assign(cells[t], cells[t] + cells[t + (size - 1)]); });
  if (w.random.chance(50)) {
    w.sync(cells);
    return emit(w, cells[neighbour(w)]);
  }
  meetTeam(w, w.slips() ? size : 32);
  emit(w, cells[teamMate(w, 32)]);
}

/// The last steps of a reduction.
void warpTail(Writer &w) {
  const Expr &t = w.thread;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity + 16});
  const bool isEveryWarp = w.random.chance(50);
  w.assign(cells[t], ownValue(w));
  w.sync(cells);
  w.when(isEveryWarp ? Expr(1) : t < 32, [&] {
    const Expr gap = w.let(anyWord(w), 16);
    const auto step = [&] {
      if (isEveryWarp) {
        w.when(laneOf(w) < gap, [&] { w.assign(cells[t], cells[t] + cells[t + gap]); });
      } else {
        const Expr both = w.let(cells[t] + cells[t + gap]);
        meetTeam(w, 32);
        w.assign(cells[t], both);
      }
      meetTeam(w, 32);
    };
    w.loop(gap > 0, step, [&] { w.assign(gap, gap / 2); });
    emit(w, cells[t / 32 * 32]);
  });
}

/// What one lane holds steers the whole team.
void teamBroadcast(Writer &w) {
  const int size = anyTeam(w);
  const Expr &t = w.thread;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const int member = w.random.below(size);
  const auto share = [&](const Expr &value) {
    return w.let(broadcast(w, w.slips(20) ? size / 2 : size, value, member));
  };
  if (w.random.chance(40)) {
    const Expr theirs = share(t);
    return w.assign(cells[theirs - member + t % size], t);
  }
  const Expr sum = w.let(Scalar::UInt, t);
  const Expr other = teamMate(w, size);
  repeat(w, share(varyingCount(w, 3)),
         [&](const Expr &) { exchangeWith(w, cells, other, sum, [&] { meetTeam(w, size); }); });
  emit(w, sum);
}

/// One lane draws the tickets of all.
void warpTickets(Writer &w) {
  const Expr counter = w.buffer("counter", {Scalar::UInt});
  const Expr slots = w.buffer("out", {});
  const Expr lane = w.let(laneOf(w));
  const Expr first = w.let(Scalar::UInt, 0);
  if (w.random.chance(70)) {
    w.when(lane == 0, [&] { w.assign(first, atomic(Op::AtomicAdd, counter[0], {32})); });
    return w.assign(slots[broadcast(w, 32, first, w.slips(20) ? 1 : 0) + lane], w.global);
  }
  w.when(varyingCondition(w), [&] {
    const Expr mask = w.let(call(ActiveMask));
    const Expr leader = w.let(call(FirstBit, {mask}) - 1);
    w.when(lane == leader,
           [&] { w.assign(first, atomic(Op::AtomicAdd, counter[0], {call(CountBits, {mask})})); });
    const Expr start = w.let(call(Shuffle, {w.slips() ? allLanes() : mask, first, leader, 32}));
    w.assign(slots[start + call(CountBits, {mask & lanesBelow(lane)})], w.global);
  });
}

/// A ballot names the lanes that take a branch.
void ballotMask(Writer &w) {
  const Expr &t = w.thread;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr takesPart = w.let(varyingCondition(w));
  const int sort = w.random.below(10);
  const Expr mask = w.let(call(sort == 0 ? Match : Ballot, {allLanes(), takesPart}));
  const Expr used = w.slips(25) ? w.random.pick({allLanes(), call(ActiveMask), ~mask}) : mask;
  const Expr sum = w.let(Scalar::UInt, t);
  w.when(sort == 0 ? Expr(1) : takesPart, [&] {
    if (sort < 5)
      exchangeWith(w, cells, t / 32 * 32 + call(FirstBit, {mask}) - 1, sum,
                   [&] { perform(w, SyncLanes, {used}); });
    else if (sort < 8)
      w.assign(sum, sum + call(Shuffle, {used, sum, call(FirstBit, {mask}) - 1, 32}));
    else
      w.assign(cells[t / 32 * 32 + call(CountBits, {used & lanesBelow(laneOf(w))})], t);
  });
  emit(w, sum);
}

/// A vote decides whether the warp or the block meets.
void vote(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr sum = w.let(Scalar::UInt, w.thread);
  const bool isOfBlock = w.random.chance(40);
  const Expr other = isOfBlock ? neighbour(w) : teamMate(w, 32);
  const auto ask = [&](const Expr &claim) {
    if (isOfBlock && !w.slips(30))
      return call(w.random.pick({SyncBlockOr, SyncBlockCount}), {claim}) != 0;
    return call(w.random.pick({Any, Any, All, Ballot}), {allLanes(), claim}) != 0;
  };
  const auto round = [&] {
    exchangeWith(w, cells, other, sum, [&] { isOfBlock ? w.sync(cells) : meetTeam(w, 32); });
  };
  if (w.random.chance(60)) {
    w.when(ask(varyingCondition(w)), round);
  } else {
    const Expr left = w.let(Scalar::Int, varyingCount(w, 3));
    w.loop(ask(left > 0), round, [&] { w.assign(left, left - 1); });
  }
  emit(w, sum);
}

/// After a butterfly all lanes hold the total, so all may store it.
void allReduce(Writer &w) {
  const int size = anyTeam(w);
  const Expr totals = w.array(Space::Shared, {Scalar::UInt}, {w.capacity / size});
  const Expr value = w.let(Scalar::UInt, ownValue(w));
  const int sort = w.random.below(10);
  const bool isDownward = sort >= 7;
  if (sort == 0) {
    w.assign(value, call(WarpSum, {maskOf(w, size), value}));
  } else if (sort == 1) {
    w.assign(value, call(TileSum, {size, value}));
  } else {
    const Expr mask = w.random.chance(50) ? allLanes() : maskOf(w, size);
    const Expr gap = w.let(w.slips(20) ? size / 4 : size / 2);
    w.loop(
        gap > 0,
        [&] {
          const Expr theirs = call(isDownward ? ShuffleDown : ShuffleXor, {mask, value, gap, size});
          w.assign(value, sort % 2 == 0 ? value + theirs : maximum(value, theirs));
        },
        [&] { w.assign(gap, gap / 2); });
  }
  const bool mustChoose = isDownward || w.program.strict || w.random.chance(30);
  w.when(mustChoose && !w.slips() ? w.thread % size == 0 : Expr(1),
         [&] { w.assign(totals[w.thread / size], value); });
  w.sync(totals);
  emit(w, totals[neighbour(w) / size]);
}

/// Lanes that have left are not waited for.
void earlyExit(Writer &w) {
  const int size = anyTeam(w);
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr sum = w.let(Scalar::UInt, ownValue(w));
  const bool shuffles = w.random.chance(50);
  const Expr stays = !shuffles && w.random.chance(50) ? varyingCondition(w)
                                                      : teamCondition(w, shuffles ? 2 : size);
  if (!shuffles)
    fill(w, cells, w.capacity);
  const auto work = [&] {
    if (shuffles)
      w.assign(sum, sum + call(ShuffleXor, {maskOf(w, size), sum, 1, size}));
    else
      exchangeWith(w, cells, teamMate(w, size), sum, [&] { meetTeam(w, size); });
  };
  if (w.slips()) {
    w.when(stays, work);
  } else {
    w.when(!stays, [&] { w.add(Kind::Return); });
    work();
  }
  emit(w, sum);
}

/// Each warp has a tile, and the tiles lie side by side or one after another.
void matrices(Writer &w) {
  const int warps = w.capacity / 32;
  const bool areSideBySide = w.random.chance(50);
  const int pitch = areSideBySide ? 16 * warps : w.random.pick({16, 24});
  const int distance = areSideBySide ? 16 : 16 * pitch;
  const int count = 16 * pitch * (areSideBySide ? 1 : warps);
  const Expr cells = w.array(Space::Shared, {Scalar::Float}, {count});
  const Expr fragment = w.variable({Scalar::Accumulator});
  const auto tileOf = [&](const Expr &thread) {
    return cells + thread / (w.slips(10) ? 16 : 32) * (w.slips(15) ? distance - 8 : distance);
  };
  fill(w, cells, count);
  perform(w, LoadMatrix, {fragment, tileOf(w.threads - 1 - w.thread), pitch});
  if (w.slips(40))
    meetTeam(w, 32);
  else
    w.sync(cells);
  perform(w, StoreMatrix, {fragment, tileOf(w.thread), pitch});
  if (w.random.chance(50)) {
    meetTeam(w, 32);
    return emit(w, cells[w.thread / 32 * distance + laneOf(w) / 2 * pitch]);
  }
  w.sync(cells);
  emit(w, cells[count - 1 - w.thread]);
}

constexpr auto Table = std::to_array<Phase>({
    {"team-exchange", teamExchange, 10, Phase::NeedsCuda},
    {"team-relay", teamRelay, 3, Phase::NeedsCuda},
    {"warp-tail", warpTail, 4, Phase::NeedsCuda},
    {"team-broadcast", teamBroadcast, 5, Phase::NeedsCuda},
    {"warp-tickets", warpTickets, 2, Phase::NeedsCuda | Phase::RunsOnce},
    {"ballot-mask", ballotMask, 5, Phase::NeedsCuda},
    {"vote", vote, 5, Phase::NeedsCuda},
    {"all-reduce", allReduce, 5, Phase::NeedsCuda},
    {"early-exit", earlyExit, 5, Phase::NeedsCuda | Phase::ComesLast},
    {"matrices", matrices, 3, Phase::NeedsCuda},
});

} // namespace

std::span<const Phase> warpPhases() { return Table; }

} // namespace gpuproof::differential
