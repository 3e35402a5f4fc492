// States a plan at the start of a kernel.
#pragma once

#include "frontend/launch/Plan.h"

namespace gpuproof::frontend::launch {

ir::Kernel withPlan(ir::Kernel kernel, Terms &terms, const PlacedPlan &placed);

} // namespace gpuproof::frontend::launch
