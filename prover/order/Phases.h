// What named barriers and mbarriers order.
//
// They pair by count, not by instruction. The proof is that each thread's n-th arrival at a gate
// falls in phase n: a phase needs exactly one arrival of each member, and no member arrives again
// before it knows that the last phase has ended. So whoever has seen n phases end comes after all
// that each member did before its n-th arrival.
#pragma once

#include "prover/obligation/ProofObligation.h"
#include "prover/order/PhaseMembers.h"
#include "prover/trace/EventCounter.h"

namespace gpuproof::prover {

class Phases {
public:
  explicit Phases(ObligationBuilder &builder);

  /// Why the gates may not pair as intended, or may leave a thread waiting for ever.
  struct Flaw {
    Hazard hazard;
    Counterexample counterexample;
  };
  const std::optional<Flaw> &flaw() const { return firstFlaw; }
  /// Null if the kernel has no gates.
  const Event *firstUse() const { return users.empty() ? nullptr : users.front(); }

  /// That `from` comes before `to`, each seen through the renaming of its thread. The access of a
  /// transfer ends with its phase.
  Term orders(const Event &from, Substitution &fromView, const Event &to, Substitution &toView);

  /// For each gate to which `transfer` may report.
  struct Report {
    Term goesThere;
    Term phase;
    size_t site;
  };
  llvm::SmallVector<Report, 2> reportsOf(const Event &transfer);
  /// Numbers of phases of that site which the thread knows to have ended, when it comes to `event`.
  Terms knownToHaveEnded(size_t site, const Event &event);
  /// How many phases of that site the thread has waited for when it exits.
  Term awaitedAtEnd(size_t site) { return sites[site].waits.atEnd() - sites[site].lead; }
  /// The ranks of threads that every block has, with one for each place that waits at the site.
  llvm::SmallVector<Integer, 2> sampleWaiters(size_t site) const;
  /// That the arrival may be the last of its phase.
  Term mayComplete(const Event &arrival);

private:
  struct Site {
    CountingBarrier gate;
    Membership members;
    EventCounter arrivals;
    EventCounter waits;
    /// The bytes that a thread has expected, less those that it has sent.
    EventCounter owed;
    /// 1 if a thread's first wait is for the phase before the first, and so passes at once.
    Integer lead = 0;
    /// Whether bytes are sent after the arrival that expects them.
    bool sendsLate = false;

    Term ended(const Event &event) { return waits.before(event) - lead; }
    Term holdsUp(Term phase, const Event &event, Substitution &thread);
  };

  bool refute(Hazard hazard, Term claim, const Event &event);
  bool refute(Hazard hazard, Term claim, std::optional<Pairing> pairing,
              llvm::ArrayRef<ProgramPoint> points);
  bool findSites();
  bool checkStart(const KnownBarrier &known);
  bool checkWaits(Site &site);
  Term withTokens(Term parity, Site &site);
  bool checkBytes(Site &site);
  bool checkThatPhaseIsOpen(Site &site, const Event &event);
  /// A member of one gate that, at its n-th arrival, has seen `n + ahead` phases of another end.
  struct Relay {
    Integer rank;
    Integer ahead;
  };
  std::optional<Relay> findRelay(Site &site, Site &through);
  Terms endedAsSeenByOthers(Site &site, const Event &event);
  bool checkProgress(Site &site, const Event &wait);
  bool checkMeetingsAfter(Site &site, const Event &wait, Term isHere);

  ObligationBuilder &builder;
  TermPool &pool;
  std::vector<const Event *> users;
  /// Empty unless the pairing is proved.
  std::deque<Site> sites;
  std::map<std::pair<const Site *, const Site *>, std::optional<Relay>> relays;
  std::optional<Flaw> firstFlaw;
};

} // namespace gpuproof::prover
