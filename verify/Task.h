// What the parts of the verifier hand each other.
#pragma once

#include "interpreter/Interpreter.h"
#include "prover/trace/Launch.h"
#include "smt/solver/Solver.h"
#include "verify/Verify.h"

#include <set>

namespace gpuproof::verify {

/// A query, with the means to work on it.
struct Task {
  query::Query query;
  /// The query's launch sizes and the types of its arguments, as ranges.
  prover::Domain domain;
  const Options &options;
  smt::Environment &environment;

  llvm::raw_ostream &log() const { return options.log != nullptr ? *options.log : llvm::nulls(); }
};

/// The default assumptions and the `allow` directives that a proof really used.
struct UsedAssumptions {
  std::set<ir::ObjectId> atomicCounters;
  /// Indices into the kernel's suppressions.
  std::set<size_t> suppressions;
  bool termination = false;
  bool phasesEnd = false;

  void add(UsedAssumptions &other) {
    termination |= other.termination;
    phasesEnd |= other.phasesEnd;
    atomicCounters.merge(other.atomicCounters);
    suppressions.merge(other.suppressions);
  }
};

/// An obligation that was not proved, or a fault that a run showed. It is named in a way that is
/// the same under any conditions.
struct Failure {
  ir::Check check;
  std::array<ir::LocationId, 2> locations;
  bool operator==(const Failure &) const = default;
};

/// What one stage, or all of them together, made of a task.
struct Decision {
  Verdict verdict = Verdict::Unknown;
  std::vector<Finding> findings;
  UsedAssumptions usedAssumptions;
  /// Of a conditional verdict, as directives.
  std::vector<std::string> conditions;
  /// Those under which a conditional proof holds. For another verdict, those of the likeliest
  /// launch and arguments, if that was looked for. They go before the query's own.
  std::vector<query::Assumption> inferred;
  /// Of a conditional verdict, if other instances of the template may try them.
  ir::Conditions reusableConditions;
  /// The runs that showed faults, that of the first finding first.
  std::vector<interpreter::Scenario> witnesses;
  std::vector<Failure> failures;
  /// The kinds of fault that were neither ruled out nor shown.
  std::set<ir::Check> openChecks;
  /// Nothing satisfies the preconditions. The verdict is then unknown.
  bool isContradictory = false;
  /// Whether some obligation is open because the solver neither refuted it nor found a model.
  bool solverGaveUp = false;
  /// Whether the first fault is that of a full counter in global memory, which blocks of any shape
  /// can fill.
  bool fillsGlobalCounter = false;
  /// Then a faster machine may find more, or prove more.
  bool ranOutOfTime = false;
  unsigned attempts = 0;

  bool isProved() const { return verdict == Verdict::Proved; }
  /// Whether a limit was reached, or something that is not modelled.
  bool isIncomplete() const {
    return llvm::any_of(findings, [](const Finding &finding) {
      return std::holds_alternative<Incompleteness>(finding.kind);
    });
  }
};

} // namespace gpuproof::verify
