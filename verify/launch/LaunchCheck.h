// The `launch` check: whether the device takes a query's launches, and they meet the directives.
#pragma once

#include "verify/Task.h"
#include "verify/launch/CallCheck.h"

namespace gpuproof::verify {

/// Of all the query's calls together. It needs no run, so it is made however little time is left.
LaunchOutcome checkLaunch(const query::Query &query, smt::Environment &environment);

/// Adds a finding for each plain launch of a kernel that may come to a barrier of the grid.
void checkCooperation(const Task &task, LaunchOutcome &outcome);

/// Whether the outcome alone keeps the kernel from being proved.
bool failsKernel(const LaunchOutcome &outcome);

/// Makes `result`, which is about the kernel's code, speak of the launch too.
void addToResult(const query::Query &query, LaunchOutcome outcome, Result &result);

} // namespace gpuproof::verify
