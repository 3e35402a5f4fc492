// Random nests of loops and branches with a few accesses and barriers strewn among them. Whether
// they have a fault is not known, but they have few places for one, so that one miss is a false
// proof.
#include "test/differential/generate/Copies.h"
#include "test/differential/generate/Phases.h"
#include "test/differential/generate/Teamwork.h"

#include <llvm/ADT/ArrayRef.h>

#include <functional>

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;
using Action = std::function<void()>;

class Skeleton {
public:
  /// `barrier` writes one, and without it there are none. `variety` is the percentage of conditions
  /// and trip counts that depend on the thread.
  Skeleton(Writer &w, Action barrier, int variety)
      : w(w), barrier(std::move(barrier)), variety(variety),
        numbers{w.argument(Scalar::Int, 0, 4), w.argument(Scalar::UChar)} {
    w.program.isCorrect = false;
  }

  /// Writes the actions in their order, with barriers between most of them.
  void write(llvm::ArrayRef<Action> actions, int depth) {
    while (!actions.empty()) {
      const size_t count = w.random.chance(65) ? actions.size() : 1;
      const llvm::ArrayRef<Action> group = actions.take_front(count);
      actions = actions.drop_front(count);
      const int sort = depth <= 0 ? 9 : w.random.below(10);
      if (loops > 0 && depth >= 0 && w.random.chance(20)) {
        w.when(condition(), [&] {
          write(group, -1);
          jump();
        });
      } else if (sort < 4) {
        loop(group, depth);
      } else if (sort < 7) {
        const size_t split = w.random.chance(70) ? 1 : count;
        w.when(
            condition(), [&] { write(group.take_front(split), depth - 1); },
            [&] { write(group.drop_front(split), depth - 1); });
      } else {
        for (const Action &action : group) {
          separate(35);
          action();
          separate(60);
        }
      }
    }
  }

  /// Lets conditions and trip counts use it.
  void offer(const Expr &number) { numbers.push_back(number); }

  /// Mostly the counter of the innermost loop.
  Expr number() { return w.random.chance(60) ? numbers.back() : w.random.pick(numbers); }

private:
  Expr condition() {
    if (w.random.chance(variety))
      return varyingCondition(w);
    const Expr a = number();
    const Expr b = w.random.chance(70) ? Expr(w.random.below(3)) : w.random.pick(numbers);
    if (w.random.chance(25))
      return a % 2 == b % 2;
    return binary(w.random.pick({Op::Less, Op::Greater, Op::Equal, Op::NotEqual}), a, b);
  }

  void loop(llvm::ArrayRef<Action> actions, int depth) {
    const Expr count = w.random.chance(variety) ? varyingCount(w, 2)
                       : w.random.chance(30)    ? Expr(w.random.between(1, 3))
                                                : w.random.pick(numbers);
    repeat(w, count, [&](const Expr &i) {
      numbers.push_back(i);
      ++loops;
      write(actions, depth - 1);
      --loops;
      numbers.pop_back();
    });
    separate(30);
  }

  void jump() {
    w.add(loops == 0 ? Kind::Return
                     : w.random.pick({Kind::Break, Kind::Break, Kind::Continue, Kind::Return}));
  }

  void separate(int percent) {
    const auto meet = [&] {
      if (barrier)
        barrier();
    };
    if (w.random.chance(10))
      w.when(w.random.chance(15) ? varyingCondition(w) : condition(), [&] {
        if (w.random.chance(50))
          meet();
        jump();
      });
    if (!barrier || !w.random.chance(percent))
      return;
    const int sort = w.random.below(10);
    if (sort == 0)
      repeat(w, w.random.pick(numbers), [&](const Expr &) { meet(); });
    else if (sort == 1)
      w.when(condition(), meet);
    else
      meet();
  }

  Writer &w;
  Action barrier;
  int variety;
  /// Arguments, and the counters of the loops around.
  std::vector<Expr> numbers;
  int loops = 0;
};

/// A write and a read, whose elements may depend on the iteration.
void writeAndRead(Writer &w, Skeleton &skeleton, const Expr &cells) {
  const Expr sum = w.let(Scalar::UInt, w.thread);
  const int sort = w.random.below(4);
  const auto element = [&](const Expr &owner) {
    const Expr number = skeleton.number();
    return cells[sort == 0   ? (w.thread + number) % w.threads
                 : sort == 1 ? number % 2 * w.capacity + owner
                             : owner];
  };
  std::vector<Action> actions = {[&] { w.assign(element(w.thread), sum); },
                                 [&] { w.assign(sum, sum + element(w.threads - 1 - w.thread)); }};
  w.random.shuffle(actions);
  skeleton.write(actions, w.random.between(1, 3));
  emit(w, sum);
}

/// Whether a write comes first is left to chance, so without this most reads would be faults.
void mostlyFill(Writer &w, const Expr &cells, int count) {
  if (w.random.chance(80))
    fill(w, cells, count);
}

void barrierSkeleton(Writer &w) {
  const Expr cells = tile(w, {Scalar::UInt}, 2 * w.capacity);
  mostlyFill(w, cells, 2 * w.capacity);
  Skeleton skeleton(w, [&] { w.sync(cells); }, 4);
  writeAndRead(w, skeleton, cells);
}

/// Only lock step orders the block, which is mostly one warp.
void lockStepSkeleton(Writer &w) {
  w.program.warpSize = w.program.warpSize.value_or(w.random.pick({4, 32, 64, 64}));
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {2 * w.capacity});
  mostlyFill(w, cells, 2 * w.capacity);
  Skeleton skeleton(w, nullptr, 75);
  writeAndRead(w, skeleton, cells);
}

/// A copy is waited for at once, or where a flag says that it is pending.
void copySkeleton(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  mostlyFill(w, cells, w.capacity);
  Skeleton skeleton(w, [&] { w.sync(cells); }, 4);
  const Expr from = w.buffer("source", {Scalar::UInt});
  const Expr sum = w.let(Scalar::UInt, 0);
  const Expr event = w.let(Expr(0).as(Scalar::Event));
  const Expr isPending = w.let(0);
  const bool keepsFlag = w.random.chance(30);
  const auto finish = [&] {
    if (keepsFlag && !w.slips(20))
      w.when(isPending != 0, [&] {
        w.evaluate(waitFor(event));
        w.assign(isPending, 0);
      });
  };
  const auto fetch = [&] {
    finish();
    w.assign(event, copy(cells, from, w.threads));
    if (keepsFlag)
      w.assign(isPending, 1);
    else
      w.evaluate(waitFor(event));
  };
  const auto read = [&] {
    finish();
    w.assign(sum, sum + cells[neighbour(w)]);
  };
  std::vector<Action> actions = {fetch, read};
  w.random.shuffle(actions);
  skeleton.write(actions, w.random.between(1, 2));
  finish();
  emit(w, sum);
}

/// Teams go their own ways, and at times meet in other teams than those that share the data.
void teamSkeleton(Writer &w) {
  const int size = w.random.pick({4, 16, 32, 32});
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity});
  mostlyFill(w, cells, w.capacity);
  const auto meet = [&] {
    const int sort = w.random.below(20);
    if (sort == 0)
      w.sync(cells);
    else if (sort == 1)
      emit(w, broadcast(w, size, w.thread, 0));
    else
      meetTeam(w, sort == 2 ? size / 2 : sort == 3 ? 32 : size);
  };
  Skeleton skeleton(w, meet, 12);
  skeleton.offer(w.let(Scalar::Int, w.thread / size % 3));
  const Expr sum = w.let(Scalar::UInt, w.thread);
  std::vector<Action> actions = {[&] { w.assign(cells[w.thread], sum); },
                                 [&] { w.assign(sum, sum + cells[teamMate(w, size)]); }};
  w.random.shuffle(actions);
  skeleton.write(actions, w.random.between(1, 2));
  if (w.random.chance(60))
    emit(w, sum);
}

/// Commits, waits and barriers are strewn around a thread's copy and a read.
void transferSkeleton(Writer &w) {
  const int slots = w.random.between(1, 2);
  const bool isShared = w.random.chance(50);
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {slots, w.capacity});
  for (int slot = 0; slot < slots; ++slot)
    mostlyFill(w, cells[slot], w.capacity);
  const Expr from = w.buffer("source", {Scalar::UInt});
  const auto meet = [&] {
    if (w.random.chance(30))
      perform(w, Primitive::CommitPrimitive);
    if (w.random.chance(15))
      perform(w, Primitive::AwaitAllPtx);
    else if (w.random.chance(85))
      perform(w, Primitive::AwaitPrimitive, {w.random.pick({0, 0, 0, 1})});
    if (isShared && w.random.chance(85))
      w.sync(cells);
  };
  Skeleton skeleton(w, meet, isShared ? 4 : 30);
  const Expr sum = w.let(Scalar::UInt, 0);
  const auto fetch = [&] {
    perform(w, Primitive::CopyPrimitive,
            {addressOf(cells[skeleton.number() % slots][w.thread]), from + w.thread});
    if (w.random.chance(85))
      perform(w, Primitive::CommitPrimitive);
  };
  const auto read = [&] {
    w.assign(sum,
             sum +
                 cells[skeleton.number() % slots][isShared ? w.threads - 1 - w.thread : w.thread]);
  };
  std::vector<Action> actions = {fetch, read};
  w.random.shuffle(actions);
  skeleton.write(actions, w.random.between(1, 2));
  emit(w, sum);
}

/// The whole block meets at an mbarrier or a named barrier.
void phaseSkeleton(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {2 * w.capacity});
  mostlyFill(w, cells, 2 * w.capacity);
  const bool isNamed = w.random.chance(50);
  const Expr all = isNamed ? Expr(0) : startMbarriers(w, 1, w.threads)[0];
  const auto meet = [&] {
    if (isNamed)
      perform(w, w.random.chance(10) ? Primitive::ArriveNamed : Primitive::SyncNamed,
              {w.random.pick({1, 1, 1, 2}), w.threads});
    else
      perform(w, w.random.chance(10) ? Primitive::Arrive : Primitive::ArriveAndAwait, {all});
  };
  Skeleton skeleton(w, meet, 4);
  if (w.random.chance(30))
    skeleton.offer(w.let(Scalar::Int, w.thread / 32));
  writeAndRead(w, skeleton, cells);
}

constexpr int Alone = Phase::ComesLast | Phase::RunsOnce;

constexpr auto CooperativeTable = std::to_array<Phase>({
    {"team-skeleton", teamSkeleton, 14, Alone | Phase::NeedsCuda},
    {"transfer-skeleton", transferSkeleton, 9, Alone | Phase::NeedsCuda},
    {"phase-skeleton", phaseSkeleton, 4, Alone | Phase::NeedsCuda},
});

constexpr auto Table = std::to_array<Phase>({
    {"barrier-skeleton", barrierSkeleton, 18, Alone},
    {"lock-step-skeleton", lockStepSkeleton, 5, Alone},
    {"copy-skeleton", copySkeleton, 6, Alone | Phase::NeedsOpenCl},
});

} // namespace

std::span<const Phase> skeletonPhases() { return Table; }
std::span<const Phase> cooperativeSkeletonPhases() { return CooperativeTable; }

} // namespace gpuproof::differential
