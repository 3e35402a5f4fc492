// Builds the formula of a proof obligation, from its violation and the facts that bear on that,
// and puts it to the solver.
#pragma once

#include "prover/trace/Trace.h"
#include "smt/solver/Solver.h"

#include <functional>
#include <map>

namespace gpuproof::prover {

/// A point that a thread has come to, so that the facts up to there hold of it.
struct ProgramPoint {
  ProgramPoint(SequenceNumber sequence, const RolledLoop *loop, Substitution *renaming = nullptr)
      : sequence(sequence), loop(loop), renaming(renaming) {}
  ProgramPoint(const Event &event, Substitution *renaming = nullptr)
      : ProgramPoint(event.sequence, event.loop, renaming) {}

  SequenceNumber sequence;
  const RolledLoop *loop;
  /// Gives the thread's terms from the trace's. Null for the first thread.
  Substitution *renaming;
};

/// A violation that could not be refuted. It need not be that of a real run.
struct Counterexample {
  /// With all the facts that a run must meet.
  Term formula;
  Answer answer;
  /// The part of it that says what goes wrong.
  Term violation;
  /// One that the check made in posing the violation.
  std::optional<Approximation> approximation = {};
};

class ObligationBuilder {
public:
  ObligationBuilder(Trace &trace, Solver &solver);

  /// The second thread, with iteration numbers of its own in the loops around `loop`.
  Substitution secondThread(Pairing pairing, const RolledLoop *loop) const;
  /// That the launch is allowed and, with a pairing, that there is such a second thread.
  Term setting(std::optional<Pairing> pairing = std::nullopt) const {
    return pairing ? pairSettings[static_cast<size_t>(*pairing)] : soloSetting;
  }

  /// Empty if `claim` holds in no run in which threads come to these points.
  std::optional<Counterexample> examine(Term claim, std::optional<Pairing> pairing,
                                        llvm::ArrayRef<ProgramPoint> points);
  /// As `examine`, but only whether it was refuted, and with less effort spent if it is not.
  bool refutes(Term claim, std::optional<Pairing> pairing, llvm::ArrayRef<ProgramPoint> points);
  /// Whether `claim` is refuted for a thread at which `event` happens.
  bool refutesAt(const Event &event, Term claim) {
    return refutes(event.guard & claim, std::nullopt, {event});
  }
  /// Whether two accesses may overlap, in one thread or in any two.
  bool mayOverlap(const Event &first, const Event &second);

  /// That the first thread breaks no assumption and does not trap, on its way to the end.
  Term assumptions();
  /// Whether some launch meets the preconditions in all its threads and, if `toTheEnd`, breaks no
  /// assumption and does not trap. "Satisfiable" is the answer where no thread is found that must.
  Satisfiability hasRun(bool toTheEnd);

  /// Gives a valid formula about two different applications of related functions.
  using Relation = std::function<Term(Term, Term)>;
  /// Has every formula that mentions two applications of these symbols relate them.
  void relate(std::vector<const Symbol *> related, Relation relation) {
    relations.emplace_back(std::move(related), std::move(relation));
  }

  Trace &trace;
  Solver &solver;

private:
  /// The facts that are likely to be needed, or all that bear on a claim.
  enum class Depth : uint8_t { Likely, All };
  Term gather(Depth depth, Term claim, std::optional<Pairing> pairing,
              llvm::ArrayRef<ProgramPoint> points);
  Term seenFrom(const Fact &fact, const RolledLoop *loop);
  const std::vector<const Symbol *> &symbolsOf(Term term);

  Term relationsIn(Term formula) const;

  std::vector<std::pair<std::vector<const Symbol *>, Relation>> relations;
  Term soloSetting;
  std::array<Term, 3> pairSettings;
  llvm::DenseSet<const Symbol *> launchSymbols;
  std::map<Term, std::vector<const Symbol *>> symbols;
  llvm::DenseMap<const RolledLoop *, Substitution> atLastIteration;
};

} // namespace gpuproof::prover
