// Executes the instructions through which threads meet, order memory and copy.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// Returns whether the thread has got past the instruction. If that needs a group, the thread is
/// left waiting for it.
bool synchronise(Machine &machine, Thread &thread, ir::ValueId id);

} // namespace gpuproof::interpreter
