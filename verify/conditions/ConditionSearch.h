// Tells a kernel that is wrong from one that is wrong only for launches nobody would make.
#pragma once

#include "verify/conditions/Condition.h"
#include "verify/refinement/RefinementLoop.h"

namespace gpuproof::verify {

struct Explanation {
  /// Conditional if `conditions` make a proof. Otherwise bug or unknown.
  Verdict verdict;
  std::vector<std::string> conditions = {};
  /// Those conditions, or else a sensible launch and arguments under which the verdict stands.
  Conditions setting = {};
  UsedAssumptions usedAssumptions = {};
  std::vector<Finding> notes = {};
  /// The runs that showed a fault in one of the settings that were tried.
  std::vector<interpreter::Scenario> witnesses = {};
};

/// Looks for the weakest conditions that prove a kernel whose `decision` is bug or unknown. A bug
/// stays one only if it still shows under each condition that might have explained it.
Explanation searchForConditions(const Task &task, const Decision &decision);

/// As that, with little effort on each setting. Empty unless the verdict is conditional.
std::optional<Explanation> sweepForConditions(const Task &task, const Decision &decision);

} // namespace gpuproof::verify
