// Turns what the solver suspects into runs of the interpreter.
#pragma once

#include "interpreter/Interpreter.h"
#include "prover/checks/Checks.h"

namespace gpuproof::verify {

/// A fault that a run showed.
struct Evidence {
  interpreter::Fault fault;
  interpreter::Scenario scenario;
};

struct SearchEffort {
  bool wantsSmallest;
  /// No more precise attempt follows, so long runs and further models are worth their time.
  bool isLastChance;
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

/// Tries the smallest launch and arguments that fit the doubt first. What the solver cannot know,
/// such as floats, is filled in several ways.
SearchResult searchForWitness(const ir::Kernel &kernel, prover::ObligationBuilder &inquiry,
                              const prover::ProofObligation &subject,
                              const prover::Counterexample &doubt, interpreter::Options options,
                              SearchEffort effort);

/// The instructions that break their `NoWrap` promise in a modest launch, with arguments and
/// data that are small.
std::vector<ir::ValueId> overflowsInSmallestLaunch(const ir::Kernel &kernel,
                                                   const prover::Domain &domain);

} // namespace gpuproof::verify
