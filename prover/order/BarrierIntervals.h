// Barrier intervals: when two events of different threads have no barrier between them (Lemma 6).
#pragma once

#include "prover/order/Convergence.h"
#include "prover/trace/ProgramOrder.h"

namespace gpuproof::prover {

/// One way for an event of the first thread to be unordered with one of the second.
struct Concurrency {
  Term condition;
  /// The second thread: which iteration numbers it shares, and how the others relate.
  Substitution second;
};

/// A class of pairs of threads that the same kinds of barrier can order.
struct ThreadPairs {
  Pairing pairing;
  /// What makes a pair one of these.
  Term premise;
  /// Whether they may share a warp or tile if they are of one block, or else a cluster.
  bool isNear;
  /// Whether one of the two stands for any lane of its warp, so that a barrier must name them all.
  bool needsWholeWarp = false;
  /// Set in one class, which also answers for what a thread's copies do to that thread itself.
  bool standsForOneThread = false;
};

/// Classes that between them hold all pairs of that kind.
llvm::SmallVector<ThreadPairs, 2> classesOf(const Trace &trace, Pairing pairing);

/// All threads that a barrier names pass it in the same iterations or have exited, or there is a
/// divergence. So two events are ordered if, in program order, one thread passes a barrier between
/// them that names the other. The conditions here say of some such barriers that they are not
/// passed, and naming only some makes them weaker, never wrong.
///
/// A lane that exits orders nothing. The later thread has not exited, since it has an event to
/// come, but a barrier that it passes counts only if the earlier thread is there too.
class BarrierIntervals {
public:
  /// Considers the barriers that order `space` for such a pair. If `threadsMayExit`, only the later
  /// thread's passing a barrier shows that it took place.
  BarrierIntervals(const ObligationBuilder &builder, const ThreadPairs &threads, ir::Space space,
                   bool threadsMayExit, const EventSet &missed);

  const ThreadPairs &threads() const { return pairs; }
  bool isEmpty() const { return passages.empty(); }
  /// That the event, if it happens, is a barrier that orders the two.
  Term orders(const Event &event) const;
  /// Whether a thread that the barrier names may have exited instead.
  bool mayBeMissed(const Event &barrier) const;

  /// Positions in the trace.
  struct Window {
    size_t begin;
    size_t end;
    bool contains(size_t position) const { return begin <= position && position < end; }
  };
  /// Holds all events for which `between` finds a way to come before `later`.
  Window windowBefore(const Event &later) const;

  /// The ways for the first thread's `earlier` to come before the second's `later` in program
  /// order, or in any order within a loop that has no barrier.
  llvm::SmallVector<Concurrency, 2> between(const Event &earlier, const Event &later);

private:
  struct Passage {
    size_t position;
    const RolledLoop *loop;
    Term passed;
    /// The same, and that the other thread has not exited instead.
    Term shared;
  };
  /// Whose way is searched for barriers.
  enum class Side : uint8_t { Earlier, Later };
  /// A condition, and how far it takes the search for barriers.
  struct Stretch {
    Term isClear;
    size_t position;
  };

  bool hasBarrier(const RolledLoop &loop) const;
  bool hasMissedBarrier(const RolledLoop &loop) const;
  Term noneIn(Side side, size_t begin, size_t end, const RolledLoop *loop, Term given) const;
  Term noneInIteration(const RolledLoop &loop) const;
  Stretch leave(const Event &event, const RolledLoop *outer);
  Stretch enter(const Event &event, const RolledLoop *outer);
  Substitution sharing(const Event &event, const RolledLoop *shared) const;

  const ObligationBuilder &builder;
  ThreadPairs pairs;
  ir::Space space;
  bool threadsMayExit;
  const EventSet &missed;
  std::vector<Passage> passages;
  llvm::DenseMap<std::pair<const Event *, const RolledLoop *>, Stretch> leavings;
  llvm::DenseMap<std::pair<const Event *, const RolledLoop *>, Stretch> enterings;
};

} // namespace gpuproof::prover
