// Words for threads that wait in vain.
#pragma once

#include "verify/findings/Witness.h"

namespace gpuproof::verify {

Finding describeDivergence(Narrator narrator, const interpreter::Divergence &divergence);
Finding describeDeadlock(const Narrator &narrator, const interpreter::Deadlock &deadlock);

} // namespace gpuproof::verify
