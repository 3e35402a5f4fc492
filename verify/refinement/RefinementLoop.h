// The one loop: try to prove, replay what is left, and try again with more precision.
#pragma once

#include "verify/Verify.h"
#include "verify/findings/Faults.h"

#include <set>

namespace gpuproof::verify {

/// How much is wanted, from the least work to the most.
enum class Goal : uint8_t {
  /// Only whether the kernel is proved. Nothing is replayed, so the verdict is never a bug.
  Proof,
  Verdict,
  /// The first doubt, with its smallest witness if it is a fault.
  FirstCandidate,
  /// One fault, with its smallest witness.
  FirstFinding,
  /// Every finding, each with its smallest witness.
  Report,
};

struct Task {
  /// Its `NoWrap` marks are the assumptions.
  const ir::Kernel &kernel;
  const prover::Domain &domain;
  const Options &options;
  smt::Environment &environment;
  Goal goal = Goal::Report;
  /// See `prover::EncodingOptions`. The verdict is then no verdict on the kernel.
  bool ignoresWrapping = false;
  /// How often the open questions may be asked.
  unsigned maxAttempts = UINT_MAX;
  smt::Solver::Effort effort = smt::Solver::Effort::Normal;
};

/// What a proof leaned on, beyond what the kernel states.
struct UsedAssumptions {
  std::set<ir::NoWrap> noWrap;
  std::set<ir::ObjectId> atomicCounters;
  /// Indices into the kernel's suppressions.
  std::set<size_t> suppressions;
  bool termination = false;
  bool phasesEnd = false;

  void add(UsedAssumptions &other) {
    termination |= other.termination;
    phasesEnd |= other.phasesEnd;
    noWrap.merge(other.noWrap);
    atomicCounters.merge(other.atomicCounters);
    suppressions.merge(other.suppressions);
  }
};

struct Decision {
  /// Proved, bug or unknown.
  Verdict verdict = Verdict::Unknown;
  std::vector<Finding> findings;
  UsedAssumptions usedAssumptions;
  /// The runs that showed faults, that of the first finding first.
  std::vector<interpreter::Scenario> witnesses;
  /// The kinds of fault that were neither ruled out nor shown.
  std::set<ir::Check> openChecks;
  /// Nothing satisfies the preconditions.
  bool isContradictory = false;
  bool solverGaveUp = false;
  unsigned attempts = 0;
};

/// For all the ways in which the kernel's arguments may alias.
Decision decide(const Task &task);

/// For `kernel`, a variant of the task's in which no arguments alias. Takes off the `NoWrap` marks
/// that cannot hold.
Decision refine(ir::Kernel &kernel, const Task &task);

} // namespace gpuproof::verify
