// Puts what a launch must keep to into words.
#pragma once

#include "result/Need.h"

namespace gpuproof::report {

/// "rows <= 65535, or the device refuses the launch".
std::string describe(const result::LaunchLimit &need);

} // namespace gpuproof::report
