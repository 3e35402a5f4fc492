// Producers and consumers that hand buffers over at named barriers and mbarriers.
#include "test/differential/generate/Phases.h"
#include "test/differential/generate/Teamwork.h"

namespace gpuproof::differential {
namespace {

using enum Primitive;

/// Writes the two in order, unless the writer slips.
void inOrder(Writer &w, Writer::Body first, Writer::Body second) {
  if (w.slips(15))
    std::swap(first, second);
  first();
  second();
}

/// Pairs of warps have a barrier each.
void namedTeams(Writer &w) {
  const int size = w.capacity % 64 == 0 ? 64 : 32;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr sum = w.let(Scalar::UInt, w.thread);
  const Expr other = teamMate(w, size);
  const auto meet = [&] {
    const int threads = w.slips(15) ? 32 : size;
    perform(w, SyncNamed, {1 + w.thread / threads, threads});
  };
  repeat(w, uniformCount(w), [&](const Expr &) { exchangeWith(w, cells, other, sum, meet); });
  emit(w, sum);
}

/// The first warp fills trays for the others. Each tray has a barrier for full and one for free.
void namedTrays(Writer &w) {
  const int trays = w.random.between(1, 2);
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {trays, 32});
  const Expr count = w.let(Scalar::Int, uniformCount(w));
  const Expr sum = w.let(Scalar::UInt, 0);
  const auto trayOf = [&](const Expr &batch) { return trays == 1 ? Expr(0) : batch % trays; };
  const auto pass = [&](Primitive how, int first, const Expr &batch) {
    perform(w, how,
            {trays == 1 ? Expr(first) : (first + trayOf(batch)).as(Scalar::Int), w.capacity});
  };
  const auto produce = [&](const Expr &batch) {
    w.when(batch >= trays, [&] { pass(SyncNamed, 3, batch); });
    inOrder(
        w, [&] { w.assign(cells[trayOf(batch)][w.thread], batch); },
        [&] { pass(ArriveNamed, 1, batch); });
  };
  const auto consume = [&](const Expr &batch) {
    pass(SyncNamed, 1, batch);
    inOrder(
        w, [&] { w.assign(sum, sum + cells[trayOf(batch)][31 - w.thread % 32]); },
        [&] { w.when(batch + trays < count, [&] { pass(ArriveNamed, 3, batch); }); });
  };
  if (w.random.chance(70))
    w.when(w.thread < 32, [&] { repeat(w, count, produce); }, [&] { repeat(w, count, consume); });
  else
    repeat(w, count, [&](const Expr &batch) {
      w.when(w.thread < 32, [&] { produce(batch); }, [&] { consume(batch); });
    });
  emit(w, sum);
}

/// The whole block arrives, does something of its own, and waits.
void splitBarrier(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr all = startMbarriers(w, 1, w.threads)[0];
  const Expr sum = w.let(Scalar::UInt, w.thread);
  const Expr other = neighbour(w);
  const Expr token = w.let(Scalar::ULong, 0);
  const int sort = w.random.below(3);
  const auto meetAfter = [&](int parity, Writer::Body access) {
    inOrder(w, access, [&] {
      if (sort == 0)
        w.assign(token, call(ArriveForToken, {all}));
      else
        perform(w, sort == 1 ? Arrive : ArriveAndAwait, {all});
    });
    if (sort == 0)
      perform(w, AwaitToken, {all, token});
    else if (sort == 1)
      awaitParity(w, all, parity);
  };
  repeat(w, uniformCount(w), [&](const Expr &) {
    meetAfter(0, [&] { w.assign(cells[w.thread], sum); });
    meetAfter(1, [&] { w.assign(sum, sum + cells[other]); });
  });
  emit(w, sum);
}

/// One thread asks for each row, which reports to an mbarrier, and a block barrier frees it.
void bulkLoad(Writer &w) {
  const int stages = w.random.between(1, 2);
  const Expr rows = w.array(Space::Shared, {Scalar::UInt}, {stages, w.capacity});
  const Expr source = w.buffer("source", {Scalar::UInt});
  const bool allArrive = w.random.chance(50);
  const Expr landed = startMbarriers(w, stages, allArrive ? w.threads : Expr(1));
  const Expr sum = w.let(Scalar::UInt, 0);
  const Expr bytes = 4 * w.threads;
  repeat(w, uniformCount(w), [&](const Expr &chunk) {
    const Expr slot = stages == 1 ? Expr(0) : chunk % stages;
    const auto ask = [&] {
      perform(w, LoadInBulk, {rows[slot], source + chunk * w.capacity, bytes, landed[slot]});
      perform(w, ArriveExpecting, {landed[slot], w.slips(10) ? bytes + 16 : bytes});
    };
    w.when(w.thread == 0, ask, [&] {
      if (allArrive)
        perform(w, Arrive, {landed[slot]});
    });
    awaitParity(w, landed[slot], chunk / stages % 2);
    w.assign(sum, sum + rows[slot][neighbour(w)]);
    perform(w, ProxyFence);
    w.sync(rows);
  });
  emit(w, sum);
}

/// The first warp fills a ring for the others, with its own stores or with bulk copies.
void mbarrierRing(Writer &w) {
  const int stages = w.random.between(1, 3);
  const bool isBulk = w.random.chance(50);
  const Expr rows = w.array(Space::Shared, {Scalar::UInt}, {stages, 32});
  const Expr source = w.buffer("source", {Scalar::UInt});
  const Expr full = startMbarriers(w, stages, isBulk ? 1 : 32);
  const Expr free = startMbarriers(w, stages, w.capacity - 32);
  const Expr count = w.let(Scalar::Int, uniformCount(w));
  const Expr sum = w.let(Scalar::UInt, 0);
  const bool skipsFirstWaits = w.random.chance(50);
  const auto produce = [&](const Expr &chunk) {
    const Expr slot = chunk % stages;
    w.when(skipsFirstWaits ? chunk >= stages : Expr(1),
           [&] { awaitParity(w, free[slot], (chunk / stages + 1) % 2); });
    if (!isBulk)
      return inOrder(
          w, [&] { w.assign(rows[slot][w.thread], chunk); },
          [&] { perform(w, Arrive, {full[slot]}); });
    perform(w, ProxyFence);
    perform(w, ArriveExpecting, {full[slot], 128});
    perform(w, LoadInBulk, {rows[slot], source + chunk * 32, 128, full[slot]});
  };
  const auto consume = [&](const Expr &chunk) {
    const Expr slot = chunk % stages;
    awaitParity(w, full[slot], chunk / stages % 2);
    inOrder(
        w, [&] { w.assign(sum, sum + rows[slot][31 - w.thread % 32]); },
        [&] { perform(w, Arrive, {free[slot]}); });
  };
  w.when(
      w.thread >= 32, [&] { repeat(w, count, consume); },
      [&] { w.when(isBulk ? w.thread == 0 : Expr(1), [&] { repeat(w, count, produce); }); });
  emit(w, sum);
}

/// All threads are both producers and consumers of a `cuda::pipeline` of two stages.
void blockPipeline(Writer &w) {
  const Expr rows = w.array(Space::Shared, {Scalar::UInt}, {2, w.capacity});
  const Expr source = w.buffer("source", {Scalar::UInt});
  const Expr state = w.array(Space::Shared, {Scalar::PipelineState}, {1});
  const Expr pipeline = w.let(call(MakeBlockPipeline, {state}, {Scalar::BlockPipeline}));
  const Expr sum = w.let(Scalar::UInt, 0);
  const int ahead = w.random.below(2);
  const auto fetch = [&](const Expr &chunk) {
    perform(w, Acquire, {pipeline});
    perform(w, CopyJointlyWith,
            {rows[chunk % 2], source + chunk * w.capacity, 4 * w.threads, pipeline});
    perform(w, Commit, {pipeline});
  };
  if (ahead > 0)
    fetch(0);
  repeat(w, uniformCount(w), [&](const Expr &chunk) {
    fetch(chunk + ahead);
    perform(w, Await, {pipeline});
    inOrder(
        w, [&] { w.assign(sum, sum + rows[chunk % 2][neighbour(w)]); },
        [&] { perform(w, Release, {pipeline}); });
  });
  if (ahead > 0 && !w.slips(15))
    perform(w, Await, {pipeline});
  emit(w, sum);
}

/// Two parts of the block meet at barrier 0 from instructions of their own.
void unalignedRoles(Writer &w) {
  const int producers = w.random.pick({8, 16, 32});
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {producers});
  const Expr count = w.let(Scalar::Int, uniformCount(w));
  const Expr sum = w.let(Scalar::UInt, 0);
  const auto meet = [&] { perform(w, SyncUnaligned); };
  const auto produce = [&](const Expr &round) {
    inOrder(w, [&] { w.assign(cells[w.thread], round); }, meet);
    meet();
  };
  const auto consume = [&](const Expr &) {
    meet();
    inOrder(w, [&] { w.assign(sum, sum + cells[w.thread % producers]); }, meet);
  };
  w.when(
      w.thread < producers, [&] { repeat(w, count, produce); }, [&] { repeat(w, count, consume); });
  emit(w, sum);
}

/// Each thread reads a neighbour's element through the non-coherent cache before that is replaced.
void readOnlyLoad(Writer &w) {
  const Expr cells = w.buffer("cells", {Scalar::UInt});
  const Expr own = w.let(cells + w.block * w.capacity);
  const Expr other = w.random.chance(50) ? neighbour(w) : w.thread;
  const Expr sum = w.let(Scalar::UInt, 0);
  const auto read = [&] {
    w.assign(sum, sum + call(LoadReadOnly, {own + other}));
    w.sync(cells);
  };
  const auto write = [&] {
    w.assign(own[w.thread], sum + w.thread);
    w.sync(cells);
  };
  repeat(w, w.slips() ? 2 : 1, [&](const Expr &) { inOrder(w, read, write); });
  emit(w, sum);
}

/// The first warp replaces a value of each lane of the second. The store and the load stand in any
/// order in the text, and the load always comes after the store.
void replacedValue(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const bool isNamed = w.random.chance(50);
  const Expr barrier = isNamed ? Expr(5) : startMbarriers(w, 1, 32)[0];
  const Expr seen = w.let(Scalar::UInt, 0);
  const Expr isProducer = w.thread < 32;
  w.assign(cells[w.thread], 1);
  w.sync(cells);
  const Statements store =
      w.record([&] { w.when(isProducer, [&] { w.assign(cells[w.thread + 32], 2); }); });
  const Statements arrive = w.record([&] {
    w.when(isProducer, [&] {
      isNamed ? perform(w, ArriveNamed, {barrier, w.capacity}) : perform(w, Arrive, {barrier});
    });
  });
  const Statements wait = w.record([&] {
    w.when(!isProducer, [&] {
      isNamed ? perform(w, SyncNamed, {barrier, w.capacity}) : awaitParity(w, barrier, 0);
    });
  });
  const Statements load = w.record([&] { w.assign(seen, cells[w.thread]); });
  const std::array orders{
      std::array{&store, &arrive, &wait, &load}, std::array{&wait, &store, &arrive, &load},
      std::array{&wait, &load, &store, &arrive}, std::array{&wait, &store, &load, &arrive}};
  const int order = w.random.below(4);
  for (const Statements *step : orders[order])
    w.append(*step);
  // The prover follows the value only where the text and the barrier agree.
  if (const bool isStale = w.slips(60); isStale || order < 2)
    insist(w, w.thread / 32 != 1 || seen == (isStale ? 1 : 2));
  emit(w, seen);
}

constexpr int Once = Phase::NeedsCuda | Phase::RunsOnce;

constexpr auto Table = std::to_array<Phase>({
    {"named-teams", namedTeams, 2, Once | Phase::NeedsTwoWarps | Phase::ComesLast},
    {"named-trays", namedTrays, 7, Once | Phase::NeedsTwoWarps | Phase::ComesLast},
    {"replaced-value", replacedValue, 4, Once | Phase::NeedsTwoWarps},
    {"split-barrier", splitBarrier, 4, Once},
    {"unaligned-roles", unalignedRoles, 4, Once | Phase::ComesLast},
    {"read-only-load", readOnlyLoad, 3, Once},
    {"bulk-load", bulkLoad, 4, Once},
    {"mbarrier-ring", mbarrierRing, 7, Once | Phase::NeedsTwoWarps},
    {"block-pipeline", blockPipeline, 2, Once},
});

} // namespace

std::span<const Phase> handOverPhases() { return Table; }

} // namespace gpuproof::differential
