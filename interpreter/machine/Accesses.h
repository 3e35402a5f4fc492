// Executes loads, stores and atomics.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// Both return whether the thread has got past the operation.
bool accessMemory(Machine &machine, Thread &thread, const Operation &operation);
bool accessPixel(Machine &machine, Thread &thread, const Operation &operation);

} // namespace gpuproof::interpreter
