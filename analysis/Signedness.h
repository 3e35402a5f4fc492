// Guesses whether the kernel reads each value as signed or as unsigned.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::analysis {

/// Whether the kernel mostly reads each value as signed. A wrong guess costs only precision.
ir::Table<ir::ValueId, uint8_t> guessSignedness(const ir::Kernel &kernel);

} // namespace gpuproof::analysis
