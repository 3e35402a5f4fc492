// CUDA's asynchronous copies that are awaited in groups.
#include "test/differential/generate/Phases.h"
#include "test/differential/generate/Teamwork.h"

namespace gpuproof::differential {
namespace {

using enum Primitive;

/// A ring of rows that fills in one of the spellings of `cp.async`.
class Ring {
public:
  enum class Spelling : uint8_t { Ptx, Primitives, Pipeline, Joint };

  Ring(Writer &w, int stages)
      : w(w), stages(stages), spelling(static_cast<Spelling>(w.random.below(4))),
        rows(w.array(Space::Shared, {Scalar::UInt}, {stages, w.capacity})),
        source(w.buffer("source", {Scalar::UInt})) {
    if (spelling == Spelling::Pipeline)
      pipeline = w.let(call(MakePipeline, {}, {Scalar::ThreadPipeline}));
  }

  /// Closes a group, which is empty unless the chunk is below `count`.
  void fetch(const Expr &chunk, const Expr &slot, const Expr &count) {
    if (spelling == Spelling::Joint)
      return perform(w, CopyJointly, {rows[slot], source + chunk * w.capacity, 4 * w.threads});
    if (spelling == Spelling::Pipeline)
      perform(w, Acquire, {pipeline});
    const bool guardsCommit = w.slips(8);
    w.when(chunk < count, [&] {
      const Expr to = addressOf(rows[slot][w.thread]);
      const Expr from = source + (chunk * w.capacity + w.thread);
      if (spelling == Spelling::Pipeline)
        perform(w, CopyWith, {to, from, 4, pipeline});
      else
        perform(w, spelling == Spelling::Ptx ? CopyPtx : CopyPrimitive, {to, from});
      if (guardsCommit)
        commit();
    });
    if (!guardsCommit)
      commit();
  }

  /// Completes the oldest group, which leaves `newest`. With `isShared`, for the whole block.
  void await(int newest, bool isShared) {
    const int left = w.slips(15) ? newest + 1 : newest;
    if (spelling == Spelling::Joint)
      return perform(w, AwaitJointly, {left});
    const bool meetsEarly = isShared && w.slips(12);
    if (meetsEarly)
      w.sync(rows);
    if (spelling == Spelling::Pipeline)
      perform(w, Await, {pipeline});
    else
      perform(w, spelling == Spelling::Ptx ? AwaitPtx : AwaitPrimitive, {left});
    if (isShared && !meetsEarly)
      w.sync(rows);
  }

  /// Completes what was fetched past the end.
  void drain() {
    if (spelling == Spelling::Joint && !w.slips(15))
      perform(w, AwaitJointly, {0});
  }

  void read(const Expr &slot, const Expr &index, const Expr &sum) {
    w.assign(sum, sum + rows[slot][index]);
    if (spelling == Spelling::Pipeline)
      perform(w, Release, {pipeline});
  }

  Writer &w;
  int stages;
  Spelling spelling;
  Expr rows;

private:
  void commit() {
    if (spelling == Spelling::Pipeline)
      perform(w, Commit, {pipeline});
    else
      perform(w, spelling == Spelling::Ptx ? CommitPtx : CommitPrimitive);
  }

  Expr source;
  Expr pipeline;
};

/// The next chunk is asked for before the wait, or after the barrier that follows it.
void transferRing(Writer &w) {
  const int stages = w.random.between(1, 4);
  Ring ring(w, stages);
  const int ahead = stages - 1;
  const bool isShared = ring.spelling == Ring::Spelling::Joint || w.random.chance(75);
  const bool waitsFirst = ahead > 0 && w.random.chance(50);
  const Expr index = isShared ? neighbour(w) : w.thread;
  const Expr count = w.let(Scalar::Int, uniformCount(w));
  const Expr sum = w.let(Scalar::UInt, 0);
  if (w.random.chance(50))
    for (int chunk = 0; chunk < ahead; ++chunk)
      ring.fetch(chunk, chunk, count);
  else if (ahead > 0)
    repeat(w, ahead, [&](const Expr &chunk) { ring.fetch(chunk, chunk, count); });

  const bool keepsSlots = w.random.chance(30);
  const Expr reading = w.let(0);
  const Expr filling = w.let(ahead);
  repeat(w, count, [&](const Expr &chunk) {
    if (waitsFirst)
      ring.await(ahead - 1, isShared);
    ring.fetch(chunk + ahead, keepsSlots ? filling : (chunk + ahead) % stages, count);
    if (!waitsFirst)
      ring.await(ahead, isShared);
    ring.read(keepsSlots ? reading : chunk % stages, index, sum);
    if (!waitsFirst && isShared)
      w.sync(ring.rows);
    if (keepsSlots) {
      w.assign(filling, reading);
      w.assign(reading, choice(reading == ahead, 0, reading + 1));
    }
  });
  ring.drain();
  emit(w, sum);
}

/// The block fills rows, and one thread sends each off.
void bulkStore(Writer &w) {
  const int stages = w.random.between(1, 2);
  const Expr rows = w.array(Space::Shared, {Scalar::UInt}, {stages, w.capacity});
  const Expr target = w.buffer("out", {Scalar::UInt});
  const Expr count = w.argument(Scalar::Int, 0, 8);
  const Expr own = w.let(target + w.block * (8 * w.capacity));
  const bool readsBack = w.random.chance(30);
  repeat(w, count, [&](const Expr &chunk) {
    w.assign(rows[chunk % stages][w.thread], chunk + w.thread);
    perform(w, ProxyFence);
    w.sync(rows);
    w.when(w.thread == 0, [&] {
      perform(w, StoreInBulk, {own + chunk * w.capacity, rows[chunk % stages], 4 * w.threads});
      perform(w, CommitBulk);
      perform(w, AwaitBulkSource, {w.slips(20) ? stages : stages - 1});
    });
    w.sync(rows);
  });
  w.when(w.thread == 0, [&] { perform(w, w.slips() ? AwaitBulkSource : AwaitBulk, {0}); });
  if (readsBack) {
    w.sync(target);
    emit(w, own[w.thread]);
  }
}

constexpr auto Table = std::to_array<Phase>({
    {"transfer-ring", transferRing, 14, Phase::NeedsCuda | Phase::RunsOnce},
    {"bulk-store", bulkStore, 3, Phase::NeedsCuda | Phase::RunsOnce},
});

} // namespace

std::span<const Phase> transferPhases() { return Table; }

} // namespace gpuproof::differential
