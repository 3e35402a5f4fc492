// The proof that named barriers and mbarriers pair as intended (Lemma 9).
//
// They pair by count, not by instruction. The claim is that each thread's n-th arrival at a barrier
// falls in phase n. It holds if a phase needs exactly one arrival of each member, and no member
// arrives again before it knows that the last phase has ended.
#pragma once

#include "prover/obligation/ProofObligation.h"
#include "prover/trace/EventCounter.h"
#include "prover/trace/ProgramOrder.h"

namespace gpuproof::prover {

/// That `event` happens, and uses `barrier`.
Term uses(const Event &event, const CountingBarrier &barrier);

struct KnownBarrier {
  /// The same in all threads.
  CountingBarrier barrier;
  /// The arrivals that end a phase.
  Term expected;
};

/// Barriers that do not overlap, of which each mbarrier surely has its `mbarrier.init`. Others may
/// be in use too.
std::vector<KnownBarrier> findCountingBarriers(const Trace &trace);

struct Membership {
  /// Holds, at least, for each thread that ever arrives. It mentions only the thread's ids.
  Term isMember;
  /// The sum, over those threads, of what one arrival of each counts for. A named barrier counts
  /// each warp that has a member as full.
  Term total;
  /// The ranks of a few members that arrive at different places.
  std::vector<Integer> samples;
};

/// Empty if a thread's arrivals differ in what they count for, or the threads cannot be listed.
std::optional<Membership> findMembers(const Trace &trace, const CountingBarrier &barrier);

class Phases {
public:
  explicit Phases(ObligationBuilder &builder);

  /// How the threads use one counting barrier.
  struct Usage {
    CountingBarrier barrier;
    Membership members;
    EventCounter arrivals;
    EventCounter waits;
    /// The bytes that a thread has expected with `expect_tx`, less those of the copies it issued.
    EventCounter owed;
    /// 1 if a thread's first wait is for the phase before the first, and so passes at once.
    Integer lead = 0;
    /// Whether copies are issued after the arrival that expects their bytes.
    bool copiesLate = false;

    /// How many phases the thread has waited for when it comes to `event`.
    Term ended(const Event &event) { return waits.before(event) - lead; }
    /// That the phase cannot end while the thread stands at `point`.
    Term holdsUp(Term phase, Instance point);
  };

  /// Numbers of phases that the thread knows to have ended, when it comes to `event`.
  Terms knownToHaveEnded(Usage &usage, const Event &event);
  /// Sets `failure` if a thread may wait for ever.
  void checkProgress();

  /// The events that use a counting barrier.
  std::vector<const Event *> users;
  /// Empty unless the pairing is proved.
  std::deque<Usage> usages;
  /// The first condition that could not be proved.
  std::optional<std::pair<Hazard, Counterexample>> failure;

private:
  bool refute(Hazard hazard, Term claim, const Event &event);
  bool refute(Hazard hazard, Term claim, std::optional<Pairing> pairing,
              llvm::ArrayRef<ProgramPoint> points);
  bool findUsages();
  bool checkInit(const KnownBarrier &known);
  bool checkWaits(Usage &usage);
  Term withTokens(Term parity, Usage &usage);
  bool checkBytes(Usage &usage);
  bool checkThatPhaseIsOpen(Usage &usage, const Event &event);
  /// A member of one barrier that, at its n-th arrival, has seen `n + ahead` phases of another end.
  struct Relay {
    Integer rank;
    Integer ahead;
  };
  std::optional<Relay> findRelay(Usage &usage, Usage &through);
  Terms endedAsSeenByOthers(Usage &usage, const Event &event);
  bool checkProgress(Usage &usage, const Event &wait);
  bool checkRendezvousAfter(Usage &usage, const Event &wait, Term isHere);
  void checkLongCycles();

  ObligationBuilder &builder;
  TermPool &pool;
  std::map<std::pair<const Usage *, const Usage *>, std::optional<Relay>> relays;
};

} // namespace gpuproof::prover
