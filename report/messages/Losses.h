// Says why a value of the host code is not known.
#pragma once

#include "ir/Loss.h"

namespace gpuproof::report {

/// A clause, such as "'size', called at main.cu:9, is defined in no file that was read".
std::string describe(const ir::Loss &loss);

} // namespace gpuproof::report
