// Decides which proof obligations are worth asking, and what becomes of those that fail.
#pragma once

#include "verify/Stages.h"
#include "verify/findings/FindingSet.h"

namespace gpuproof::verify {

/// An obligation that the prover cannot discharge has a candidate counterexample. That is replayed,
/// and becomes a fault, or a note if a directive allows it, or stays open for the next attempt.
class Triage final : public prover::ObligationSink {
public:
  Triage(const Task &task, const analysis::Facts &facts, Goal goal, UsedAssumptions &used)
      : task(task), facts(facts), kernel(facts.kernel), goal(goal), used(used),
        findings(facts, task) {}

  /// From the second on, an attempt is asked only the obligations that the one before left open.
  void beginAttempt(prover::ObligationBuilder &asked, WitnessBudget budget);
  void endAttempt();

  bool wants(const prover::ProofObligation &obligation) override;
  void suspect(const prover::ProofObligation &obligation,
               const prover::Counterexample &candidate) override;
  void tolerate(const prover::ProofObligation &obligation) override;

  /// Rules a proof out, for a reason that is about no single obligation.
  void addLimit(LimitHit::Cause cause);

  size_t openObligations() const { return open.size(); }
  bool hasFaults() const { return findings.hasFaults(); }
  /// Then no precision would give a proof.
  bool reachesUnsupported() const { return isUnsupportedReached; }

  /// The verdict, the findings and their witnesses.
  Decision conclude() &&;

private:
  /// Names an obligation in a way that is the same in every trace of the kernel.
  struct ObligationKey {
    std::optional<ir::Check> check;
    std::optional<prover::Pairing> pairing;
    ir::LocationId first;
    ir::LocationId second;
    auto operator<=>(const ObligationKey &) const = default;
  };
  /// The index of the `allow` directive that accepts a fault, if one does.
  using SuppressionIndex = std::optional<size_t>;

  ObligationKey keyOf(const prover::ProofObligation &obligation) const;
  SuppressionIndex indexOf(const ir::Suppression *suppression) const;
  SuppressionIndex suppressionFor(const prover::ProofObligation &obligation) const;
  SuppressionIndex suppressionFor(const interpreter::Fault &fault) const;
  interpreter::Options runOptions() const;
  /// Looks for the races of the stores whose slots are clamped, the first time that it is called.
  void fillCounters();
  SearchResult replay(const prover::ProofObligation &obligation,
                      const prover::Counterexample &candidate, SuppressionIndex suppression);
  void suppress(Finding finding, size_t suppression);

  const Task &task;
  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  Goal goal;
  UsedAssumptions &used;
  FindingSet findings;

  // Of the attempt that is under way.
  prover::ObligationBuilder *builder = nullptr;
  WitnessBudget witnessBudget = WitnessBudget::Quick;
  /// Empty in the first attempt, which is asked all.
  std::optional<std::set<ObligationKey>> pending;
  std::set<ObligationKey> open;
  std::map<Cause, unsigned> candidatesByCause;
  std::vector<Finding> candidates;
  /// The obligations that were asked and stayed open.
  std::vector<Failure> unproved;

  /// Those of the attempt before. They are reported too if this one does not finish.
  std::vector<Finding> earlierCandidates;
  std::vector<Finding> limits;
  bool solverGaveUp = false;
  bool areCountersFilled = false;
  bool fillsGlobalCounter = false;
  bool isUnsupportedReached = false;
};

} // namespace gpuproof::verify
