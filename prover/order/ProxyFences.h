// A bulk copy works through the async proxy, so only a `fence.proxy.async` on the way lets any rule
// order it after an ordinary access (Lemma 10).
#pragma once

#include "prover/trace/Trace.h"

namespace gpuproof::prover {

/// Whether `later` may fail to follow `earlier` even where its issue does.
bool lacksProxyFence(const Trace &trace, const Event &earlier, const Event &later);

} // namespace gpuproof::prover
