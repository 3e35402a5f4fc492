// Turns a plan into the launch and the assumptions of a query.
#pragma once

#include "host/specify/Plan.h"
#include "query/QuerySet.h"

namespace gpuproof::host {

/// Writes a small term that has no unknowns out as a tree.
query::Expression expressionOf(const Terms &terms, Term term);

query::LaunchSpec specOf(const PlacedPlan &placed, const ir::Kernel &kernel, Terms &terms);

} // namespace gpuproof::host
