// Puts what a proof needs of the caller into words.
#pragma once

#include "result/Need.h"

namespace gpuproof::report {

result::Need::Kind kindOf(const result::Need &need);

/// "'x' has at least n elements".
std::string describe(const result::Need &need);

} // namespace gpuproof::report
