// OpenCL's sub-groups and work-group functions, and what orders CUDA's blocks among themselves.
#include "test/differential/generate/Phases.h"
#include "test/differential/generate/Teamwork.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;
using enum Primitive;

/// Sub-groups have any size, so nothing may lean on 32.
void subGroupExchange(Writer &w) {
  const Expr cells = tile(w, {Scalar::UInt}, w.capacity);
  const Expr lane = w.let(call(SubGroupLane));
  const Expr size = w.let(call(SubGroupSize));
  const Expr sum = w.let(Scalar::UInt, ownValue(w));
  const Expr other =
      w.slips(20) ? teamMate(w, 8)
                  : w.thread - lane + w.random.pick({Expr(0), size - 1 - lane, (lane + 1) % size});
  const auto round = [&] {
    exchangeWith(w, cells, other, sum, [&] {
      const bool isShared = (cells.type.space == Space::Shared) != w.slips(10);
      perform(w, isShared ? SyncSubGroupShared : SyncSubGroupGlobal);
    });
  };
  const Expr count = varyingCount(w, 2).as(Scalar::UInt);
  const int sort = w.random.below(5);
  if (sort == 0)
    w.when(call(SubGroupId) % 2 == 0, round);
  else if (sort == 1)
    w.when(call(SubGroupAny, {count > 1}) != 0, round);
  else if (sort == 2)
    round();
  else
    repeat(w, sort == 3 ? call(SubGroupBroadcast, {count, 0}) : call(SubGroupMax, {count}),
           [&](const Expr &) { round(); });
  emit(w, sum);
}

void subGroupReduce(Writer &w) {
  const Expr parts = w.array(Space::Shared, {Scalar::UInt}, {w.capacity / (w.slips(20) ? 8 : 1)});
  const Expr most = w.let(call(SubGroupMax, {ownValue(w).as(Scalar::UInt)}));
  const Expr slot = w.slips(20) ? w.thread / 32 : call(SubGroupId);
  w.when(w.program.strict || w.random.chance(60) ? call(SubGroupLane) == 0 : Expr(1),
         [&] { w.assign(parts[slot], most); });
  w.sync(parts);
  w.when(w.thread < call(SubGroupCount), [&] { emit(w, parts[w.thread]); });
}

/// They make values uniform, and order no memory.
void workGroupFunctions(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr sum = w.let(Scalar::UInt, ownValue(w));
  const Expr other = neighbour(w);
  const Expr count = varyingCount(w, 2).as(Scalar::UInt);
  const auto round = [&] {
    exchangeWith(w, cells, other, sum,
                 [&] { w.slips(10) ? w.assign(sum, call(BlockMax, {sum})) : w.sync(cells); });
  };
  const int sort = w.random.below(7);
  if (sort == 0)
    w.assign(cells[call(BlockScan, {w.slips() ? count : literal(Scalar::UInt, 1)})], sum);
  else if (sort < 3)
    w.when(call(w.slips() ? SubGroupAny : BlockAny, {count > 1}) != 0, round);
  else
    repeat(w,
           sort < 5 && w.isFixedRow ? call(BlockBroadcast, {count, w.random.below(3)})
                                    : call(w.slips() ? SubGroupMax : BlockMax, {count}),
           [&](const Expr &) { round(); });
  emit(w, sum);
}

void gridSteps(Writer &w) {
  const Expr cells = w.buffer("work", {Scalar::UInt});
  const Expr sum = w.let(Scalar::UInt, w.global);
  const Expr other = w.random.pick({w.globals - 1 - w.global, w.global + 1, w.thread});
  const auto meet = [&] { perform(w, w.slips(20) ? SyncBlock : SyncGrid); };
  const auto round = [&] {
    w.assign(cells[w.global], sum);
    meet();
    w.assign(sum, sum + cells[other]);
    meet();
  };
  if (w.random.chance(50))
    round();
  else
    repeat(w, w.slips(20) ? w.block + 1 : w.argument(Scalar::Int, 0, 100),
           [&](const Expr &) { round(); });
  emit(w, sum);
}

void clusterPeers(Writer &w) {
  if (!w.program.cluster)
    w.program.cluster = (*w.program.grid)[0].value_or(w.random.pick({2, 4}));
  const int blocks = *w.program.cluster;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  const Expr rank = w.let(call(ClusterRank));
  const Expr next =
      w.slips(10) ? rank + 1 : w.random.pick({(rank + 1) % blocks, blocks - 1 - rank});
  const auto peer = [&](const Expr &which) { return call(Peer, {cells, which}, cells.type); };
  const auto meet = [&] { perform(w, w.slips(15) ? SyncBlock : SyncCluster); };
  const Expr sum = w.let(Scalar::UInt, w.global);
  const int sort = w.random.below(4);
  if (sort == 3)
    w.assign(cells[w.thread], 0);
  const auto round = [&] {
    if (sort < 2)
      w.assign(cells[w.thread], sum);
    meet();
    if (sort == 0)
      w.assign(sum, sum + peer(next)[neighbour(w)]);
    else if (sort == 1)
      repeat(w, blocks, [&](const Expr &i) { w.assign(sum, sum + peer(i)[0]); });
    else if (sort == 2)
      w.assign(peer(w.slips(20) ? Expr(0) : next)[w.thread], sum);
    else
      w.evaluate(
          atomic(w.slips() ? Op::AtomicAddInBlock : Op::AtomicAdd, peer(0)[w.thread / 2], {1}));
    meet();
    w.assign(sum, sum + cells[w.thread]);
  };
  if (w.random.chance(70))
    round();
  else
    repeat(w, w.argument(Scalar::Int, 0, 5), [&](const Expr &) { round(); });
  emit(w, sum);
}

/// The block that draws the last ticket reads what all have posted.
void lastBlock(Writer &w) {
  const Expr blocks = w.launch(Op::GridSize);
  const Expr tickets = w.buffer("counter", {Scalar::UInt});
  const Expr parts = w.buffer("work", {Scalar::UInt});
  const Expr isLast = w.array(Space::Shared, {}, {1});
  w.state(Kind::Requires, {tickets[0] == 0});
  const int sort = w.random.below(4);
  const auto fence = [&] {
    if (sort != 0)
      perform(w, w.slips(15) ? BlockFence : w.random.pick({DeviceFence, DeviceFence, ScopedFence}));
  };
  const bool allPost = w.random.chance(40);
  const bool allFence = allPost && w.random.chance(50);
  if (allPost) {
    w.assign(parts[w.global], w.global);
    if (allFence)
      fence();
    w.sync(parts);
  }
  w.when(w.thread == 0, [&] {
    if (!allPost)
      w.assign(parts[w.block], w.global);
    if (!allFence)
      fence();
    const Expr ticket =
        sort == 0   ? call(w.slips() ? w.random.pick({AddReleasing, AddInBlock}) : AddOrdered,
                           {tickets[0], 1})
        : sort == 1 ? call(IncrementWrap, {addressOf(tickets[0]), blocks})
                    : atomic(Op::AtomicAdd, tickets[0], {1});
    w.assign(isLast[0], ticket == (w.slips(10) ? blocks - 2 : blocks - 1));
    fence();
  });
  w.sync(isLast);
  w.when(isLast[0] != 0, [&] {
    const Expr sum = w.let(Scalar::UInt, 0);
    const Expr i = w.let(Scalar::UInt, w.thread);
    w.loop(
        i < (allPost ? w.globals : blocks), [&] { w.assign(sum, sum + parts[i]); },
        [&] { w.assign(i, i + w.threads); });
    emit(w, sum);
  });
}

void scopedCounters(Writer &w) {
  const Expr counters = w.buffer("counter", {Scalar::UInt});
  const Expr own = counters[w.slips() ? w.block / 2 + 1 : w.block + 1];
  w.evaluate(call(AddInBlock, {own, 1}));
  w.sync(counters);
  w.when(w.thread == 0,
         [&] { perform(w, w.slips() ? AddInBlock : AddOrdered, {counters[0], own}); });
}

constexpr int OfBlocks = Phase::NeedsCuda | Phase::RunsOnce;

constexpr auto Table = std::to_array<Phase>({
    {"sub-group-exchange", subGroupExchange, 6, Phase::NeedsOpenCl},
    {"sub-group-reduce", subGroupReduce, 3, Phase::NeedsOpenCl},
    {"work-group-functions", workGroupFunctions, 4, Phase::NeedsOpenCl},
    {"grid-steps", gridSteps, 3, OfBlocks},
    {"cluster-peers", clusterPeers, 6, OfBlocks},
    {"last-block", lastBlock, 6, OfBlocks},
    {"scoped-counters", scopedCounters, 1, OfBlocks},
});

} // namespace

std::span<const Phase> groupPhases() { return Table; }

} // namespace gpuproof::differential
