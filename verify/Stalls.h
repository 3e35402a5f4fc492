// Words for threads that wait in vain.
#pragma once

#include "verify/Narrator.h"

namespace gpuproof::verify {

Finding describeDivergence(Narrator narrator, const replay::Divergence &divergence);
Finding describeDeadlock(const Narrator &narrator, const replay::Deadlock &deadlock);

} // namespace gpuproof::verify
