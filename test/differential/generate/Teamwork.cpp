#include "test/differential/generate/Teamwork.h"

#include "test/differential/generate/Idioms.h"

namespace gpuproof::differential {

Expr laneOf(Writer &w) { return w.random.chance(50) ? w.thread % 32 : w.thread & 31; }

Expr maskOf(Writer &w, int size) {
  if (size == 32)
    return allLanes();
  Expr low = literal(Scalar::UInt, (1 << size) - 1);
  if (w.slips(8))
    return low;
  if (size == 16 && w.random.chance(40))
    return choice(laneOf(w) < 16, low, ~low);
  return low << (w.random.chance(50) ? laneOf(w) / size * size : w.thread & (32 - size));
}

Expr teamMate(Writer &w, int size) {
  const Expr &t = w.thread;
  const int distance = w.random.between(1, size - 1);
  switch (w.random.below(5)) {
  case 0:
    return t ^ distance;
  case 1:
    return t / size * size + (t + distance) % size;
  case 2:
    return t - t % size;
  case 3:
    return t | (size - 1);
  default:
    return t / size * size + (size - 1 - t % size);
  }
}

Expr teamCondition(Writer &w, int size) {
  switch (w.random.below(4)) {
  case 0:
    return w.thread < size;
  case 1:
    return w.input()[w.global / size] > 0;
  case 2:
    return w.global / size < w.argument(anyWord(w));
  default:
    return w.thread / size % 2 == w.random.below(2);
  }
}

void meetTeam(Writer &w, int size) {
  const int sort = w.random.below(10);
  if (sort < 3)
    perform(w, sort == 0 ? Primitive::SyncDynamicTile : Primitive::SyncTile, {size});
  else if (sort < 7 && size == 32)
    perform(w, Primitive::SyncWarp);
  else
    perform(w, sort == 9 ? Primitive::SyncLanesPtx : Primitive::SyncLanes, {maskOf(w, size)});
}

Expr broadcast(Writer &w, int size, const Expr &value, int member) {
  if (w.random.chance(30))
    return call(Primitive::TileShuffle, {size, value.as(Scalar::UInt), member});
  return call(Primitive::Shuffle, {maskOf(w, size), value.as(Scalar::UInt), member, size});
}

void exchangeWith(Writer &w, const Expr &cells, const Expr &other, const Expr &sum,
                  Writer::Body meet) {
  w.assign(cells[w.thread], sum);
  meet();
  w.assign(sum, sum + cells[other]);
  meet();
}

Expr startMbarriers(Writer &w, int count, const Expr &arrivals) {
  Expr mbarriers = w.array(Space::Shared, {Scalar::Mbarrier}, {count});
  const Expr expected = w.slips(6) ? arrivals + w.random.pick({-1, 1}) : arrivals;
  if (count > 1 && w.random.chance(40))
    w.when(w.thread < count,
           [&] { perform(w, Primitive::StartPhases, {addressOf(mbarriers[w.thread]), expected}); });
  else
    w.when(w.thread == 0, [&] {
      for (int index = 0; index < count; ++index)
        perform(w, Primitive::StartPhases, {addressOf(mbarriers[index]), expected});
    });
  w.sync(mbarriers);
  return mbarriers;
}

void awaitParity(Writer &w, const Expr &mbarrier, const Expr &parity) {
  const Expr awaited = w.slips(10) ? w.random.pick({parity ^ 1, Expr(0)}) : parity;
  perform(w, w.random.chance(30) ? Primitive::PollParity : Primitive::AwaitParity,
          {mbarrier, awaited});
}

} // namespace gpuproof::differential
