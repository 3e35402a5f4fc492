// Holds one call of the host against what the device and the kernel's directives ask.
#pragma once

#include "smt/solver/Solver.h"
#include "verify/Verify.h"

namespace gpuproof::verify {

struct LaunchOutcome {
  std::vector<Finding> findings = {};
  std::vector<Need> needs = {};
  /// Whether the host may come to the call at all, and whether the device may then take its sizes.
  bool isMade = true;
  bool runs = true;
  /// Whether stated values give it 2^31 threads or more along an axis.
  bool isHuge = false;
};

LaunchOutcome checkCall(const query::Query &query, const query::LaunchCall &call,
                        smt::Solver &solver);

/// The faults of the sizes that the user gives in place of a call.
std::vector<Finding> checkSizes(const query::Query &query);

} // namespace gpuproof::verify
