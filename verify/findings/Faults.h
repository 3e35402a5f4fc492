// Turns the faults of a run into findings, which speak of the source and not of the IR.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"
#include "query/Query.h"
#include "result/Finding.h"

namespace gpuproof::verify {

result::Site siteAt(const ir::Kernel &kernel, ir::LocationId id);

/// An error, with the run of `scenario` that showed the fault as its witness.
result::Finding findingOf(const analysis::Facts &facts, const query::Query &query,
                          const interpreter::Scenario &scenario, const interpreter::Fault &fault);

} // namespace gpuproof::verify
