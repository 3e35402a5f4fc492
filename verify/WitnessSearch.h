// Turns what the solver suspects into runs of the interpreter.
#pragma once

#include "replay/Replay.h"
#include "smt/checks/Checks.h"

namespace gpuproof::verify {

/// A fault that a run showed.
struct Evidence {
  replay::Fault fault;
  replay::Scenario scenario;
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
  std::optional<replay::Obstacle> obstacle;
};

/// The launch, arguments and data of `model`. Its thread goes first, and with a pairing its second.
replay::Scenario scenarioOf(const ir::Kernel &kernel, const smt::Trace &trace,
                            const smt::Model &model, std::optional<smt::Pairing> pairing);

/// Sets what models leave open: the other data, and the floats that no precondition fixes.
void fillIn(const ir::Kernel &kernel, replay::Fill fill, double floatArgument,
            replay::Scenario &scenario);

/// Tries the smallest launch and arguments that fit the doubt first. What the solver cannot know,
/// such as floats, is filled in several ways.
SearchResult searchForWitness(const ir::Kernel &kernel, smt::Inquiry &inquiry,
                              const smt::Subject &subject, const smt::Doubt &doubt,
                              replay::Options options, SearchEffort effort);

/// The instructions that break their `NoWrap` promise in a modest launch, with arguments and
/// data that are small.
std::vector<ir::ValueId> overflowsInSmallestLaunch(const ir::Kernel &kernel,
                                                   const smt::Domain &domain);

} // namespace gpuproof::verify
