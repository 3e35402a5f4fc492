// Tells a kernel that is wrong from one that is wrong only for launches nobody would make.
#pragma once

#include "verify/conditions/Condition.h"

namespace gpuproof::verify {

struct Explanation {
  /// Conditional if `conditions` make a proof. Otherwise bug or unknown.
  Verdict verdict;
  /// Those that make the proof, or else a likely launch and arguments at which the verdict stands.
  Conditions conditions = {};
  /// What was made of the kernel under them.
  Decision decision = {};
  /// Of a conditional verdict: its conditions as directives.
  std::vector<std::string> directives = {};
  /// Of a conditional verdict: that the open arguments are positive, which the proof may not need.
  Conditions positiveSizes = {};
  /// The runs that showed a fault at one of the launches that were tried.
  std::vector<interpreter::Scenario> witnesses = {};
};

/// Looks for the weakest conditions that prove a kernel for which `decision` says bug or unknown. A
/// bug stays one only if it still shows under each condition that might have explained it.
Explanation searchForConditions(const Task &task, const Decision &decision);

/// As that, with little effort on each candidate launch. Empty unless the verdict is conditional.
std::optional<Explanation> sweepForConditions(const Task &task, const Decision &decision);

/// Whether the condition owes nothing to the sizes of an instance's arrays or tiles. In an instance
/// that provides for more, such a one could hide a fault.
bool suitsOtherInstances(const Condition &condition);

} // namespace gpuproof::verify
