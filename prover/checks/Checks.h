// The checks. Each refutes all the faults of one kind that it can, and reports the rest.
//
// They prove that no run has a *first* fault, so each may assume that nothing went wrong before.
#pragma once

#include "analysis/Facts.h"
#include "prover/checks/Inquiry.h"

#include <set>

namespace gpuproof::prover {

/// Of an event that is known to be an access.
inline const Access &accessOf(const Event &event) { return std::get<Access>(event.action); }

/// That the first thread's access and the second's have a byte in common, if one block owns both.
inline Term overlap(const Access &a, const Access &b, Substitution &second) {
  return within(a.offset - second(b.offset), {1 - a.bytes, b.bytes - 1});
}

/// What a fault would be and where.
struct Subject {
  /// Empty if the question is whether something unmodelled is reached.
  std::optional<ir::Check> check;
  const Event *event;
  const Event *otherEvent = nullptr;
  /// Set where two threads take part.
  std::optional<Pairing> pairing = {};
  /// What may be amiss, where the check alone does not say.
  const char *reason = nullptr;
};

class Listener {
public:
  virtual ~Listener() = default;
  /// Whether the subject is still to be examined.
  virtual bool wants(const Subject &subject) = 0;
  virtual void suspect(const Subject &subject, const Doubt &doubt) = 0;
  /// Two writes may be unordered, but then they store the same.
  virtual void sameValue(const Subject &subject) = 0;
};

struct CheckOptions {
  bool onlyWithinBlocks = false;
  bool strict = false;
  std::optional<unsigned> warpSize;
  /// Barriers that a thread may miss by exiting.
  std::vector<ir::ValueId> forgivingBarriers;
};

struct CheckInput {
  const analysis::Facts &facts;
  Inquiry &inquiry;
  const CheckOptions &options;
  Listener &listener;

  /// Reports `subject` unless `claim` is refuted.
  void ask(const Subject &subject, Term claim, llvm::ArrayRef<Viewpoint> viewpoints) const {
    if (!claim.isFalse() && listener.wants(subject))
      if (std::optional<Doubt> doubt = inquiry.examine(claim, subject.pairing, viewpoints))
        listener.suspect(subject, *doubt);
  }
};

class LastTicket;
class Phases;

void checkRaces(const CheckInput &input, Phases &phases, const LastTicket &lastTicket);
/// That no read which bypasses coherence comes after a write. Leans on there being no other race.
void checkCoherence(const CheckInput &input, Phases &phases, const LastTicket &lastTicket);
void checkDivergence(const CheckInput &input);
/// That named barriers and mbarriers pair as intended.
void checkPhases(const CheckInput &input, const Phases &phases);
/// That a peer's shared memory is used only while its block is running.
void checkPeers(const CheckInput &input);
/// That copies and waits are given only live events, which the proof of no races leans on.
void checkEvents(const CheckInput &input);
/// That each copy has a stride and is waited for.
void checkCopies(const CheckInput &input);
/// That each transfer ends before its shared memory does, and no `NoComplete` arrival ends a phase.
void checkCompletions(const CheckInput &input, Phases &phases);
void checkCoverage(const CheckInput &input);
/// Bounds, assertions, and that nothing unmodelled is reached: all that concerns one thread alone.
void checkObligations(const CheckInput &input);

/// The shuffles whose values the trace takes from a thread that may be absent. The trace is sound
/// only if there are none.
std::vector<ir::ValueId> findDoubtfulShuffles(Inquiry &inquiry);

/// Whether two threads may be at unaligned barriers of which no one thread passes both. Only
/// counting them can then prove that they pair.
bool mayMeetAtDifferentBarriers(const analysis::Facts &facts, Inquiry &inquiry);

/// Makes the inquiry use the `distinct` and `sorted` directives, and that new events differ.
void relateInputs(const ir::Kernel &kernel, Inquiry &inquiry);

/// Makes the inquiry use that a counter hands out each ticket once. A counter joins
/// `assumedNotToWrap` when a question leans on that. Those in `racy` may be reset at any time, and
/// are left out.
void relateTickets(const analysis::Facts &facts, Inquiry &inquiry, const analysis::ObjectSet &racy,
                   std::set<ir::ObjectId> &assumedNotToWrap);

/// Adds facts about the loop variables that have no closed form: guesses that survive induction.
/// False if there are none.
bool inferInvariants(Inquiry &inquiry);

} // namespace gpuproof::prover
