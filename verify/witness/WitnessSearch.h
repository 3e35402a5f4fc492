// Turns candidate counterexamples into runs of the interpreter.
#pragma once

#include "interpreter/Interpreter.h"
#include "prover/checks/Checks.h"

namespace gpuproof::verify {

/// A fault that a run showed.
struct Evidence {
  interpreter::Fault fault;
  interpreter::Scenario scenario;
};

enum class WitnessBudget : uint8_t {
  /// Short runs of one model.
  Quick,
  /// No more precise attempt follows, so a long run and further models are worth their time.
  Exhaustive,
};

struct SearchEffort {
  WitnessBudget budget;
  bool wantsSmallest;
};

struct SearchResult {
  /// All faults of the run that showed the wanted one, or else of all the runs.
  std::vector<Evidence> evidence;
  bool foundWanted = false;
  /// What stopped the first run that was stopped.
  std::optional<interpreter::Obstacle> obstacle;
};

/// The launch, arguments and data of `model`. Its thread goes first, and with a pairing its second.
interpreter::Scenario scenarioOf(const ir::Kernel &kernel, const prover::Trace &trace,
                                 const smt::Model &model, std::optional<prover::Pairing> pairing);

/// Sets what models leave open: the other data, and the floats that no precondition fixes.
void fillIn(const ir::Kernel &kernel, interpreter::Fill fill, double floatArgument,
            interpreter::Scenario &scenario);

/// One run of at most so many steps, which the statistics count.
interpreter::Outcome replay(const ir::Kernel &kernel, const interpreter::Scenario &scenario,
                            interpreter::Options options, Limit steps, smt::Solver &solver);

/// Tries the smallest launch and arguments that fit the candidate first. What the solver cannot
/// know, such as floats, is filled in several ways.
SearchResult searchForWitness(const ir::Kernel &kernel, prover::ObligationBuilder &builder,
                              const prover::ProofObligation &obligation,
                              const prover::Counterexample &candidate, interpreter::Options options,
                              SearchEffort effort);

/// A small launch of the domain, with small arguments and data. Its first and last threads are in
/// focus.
interpreter::Scenario smallestScenario(const ir::Kernel &kernel, const prover::Domain &domain);

} // namespace gpuproof::verify
