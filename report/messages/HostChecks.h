// Words conditions and needs as the checks that a PyTorch extension can make before its launch.
#pragma once

#include "result/Result.h"

namespace gpuproof::report {

/// Such as `TORCH_CHECK(x.size(1) % 8 == 0)`, for each `requires` whose arguments the host has
/// names for.
std::vector<std::string> describeHostChecks(const result::Result &result);

} // namespace gpuproof::report
