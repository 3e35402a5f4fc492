// Turns a plan into the launch and the assumptions of a query.
#pragma once

#include "frontend/host/Plan.h"
#include "query/QuerySet.h"

namespace gpuproof::frontend::host {

query::LaunchSpec specOf(const PlacedPlan &placed, const ir::Kernel &kernel, Terms &terms);

} // namespace gpuproof::frontend::host
