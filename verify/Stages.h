// The stages in which a query is worked on. Strategy.cpp says which follows which, and
// refinement/RefinementLoop.cpp lists the attempts that each is made of.
#pragma once

#include "smt/solver/Solver.h"

namespace gpuproof::verify {

/// How much is wanted, from the least work to the most.
enum class Goal : uint8_t {
  /// Only whether the kernel is proved. Nothing is replayed, so the verdict is never a bug.
  Proof,
  Verdict,
  /// The first candidate counterexample, with its smallest witness if it is a fault.
  FirstCandidate,
  /// One fault, with its smallest witness.
  FirstFinding,
  /// Every finding, each with its smallest witness.
  Report,
};

constexpr bool stopsAtFirstCandidate(Goal goal) {
  return goal == Goal::Proof || goal == Goal::FirstCandidate;
}

enum class Arithmetic : uint8_t {
  Exact,
  /// No integer of 32 bits or more wraps. This is unsound, and serves only to find out whether
  /// wrapping is all that is wrong with a kernel.
  Unbounded,
};

using Effort = smt::Solver::Effort;

constexpr unsigned AllAttempts = UINT_MAX;

struct Stage {
  llvm::StringRef name;
  Goal goal;
  Effort effort;
  /// How many attempts at a proof the refinement loop may make.
  unsigned maxAttempts;
  /// For a stage that is repeated under one set of conditions after another: the work on them all.
  std::optional<Limit> budget = {};
  Arithmetic arithmetic = Arithmetic::Exact;
};

namespace stage {
// clang-format off
//                                                       goal                  effort           attempts     budget
constexpr Stage Screening          {"screening",            Goal::FirstCandidate, Effort::Minimal, 1};
constexpr Stage LikelyConditions   {"likely conditions",    Goal::Proof,          Effort::Normal,  AllAttempts};
constexpr Stage QuickSweep         {"quick sweep",          Goal::Proof,          Effort::Minimal, 1,           Limit::SweepWork};
constexpr Stage RefinedSweep       {"refined sweep",        Goal::Proof,          Effort::Minimal, AllAttempts, Limit::SweepWork};
constexpr Stage UnconditionalProof {"unconditional proof",  Goal::Proof,          Effort::Normal,  AllAttempts};
constexpr Stage FirstFinding       {"first finding",        Goal::FirstFinding,   Effort::Normal,  AllAttempts};
constexpr Stage ExplainingCandidate{"explaining candidate", Goal::Verdict,        Effort::Normal,  AllAttempts, Limit::ExplainingCandidateWork};
constexpr Stage ExplainingFault    {"explaining fault",     Goal::Verdict,        Effort::Normal,  AllAttempts, Limit::ExplainingFaultWork};
constexpr Stage Report             {"report",               Goal::Report,         Effort::Normal,  AllAttempts};
// clang-format on

/// Proves again under weaker conditions, with no more effort and precision than the first proof
/// took.
constexpr Stage weakening(Effort effort, unsigned attempts) {
  return {"weakening", Goal::Proof, effort, attempts, Limit::WeakeningWork};
}
} // namespace stage

} // namespace gpuproof::verify
