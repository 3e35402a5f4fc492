// What a thread has done shortly before an event.
#pragma once

#include "prover/trace/Trace.h"

namespace gpuproof::prover {

/// Gives what is claimed of an event if it happens, or null for an event of no interest.
using Claim = llvm::function_ref<Term(const Event &)>;

/// That the claim holds of the events that the thread has passed on its way to `point`. Only the
/// latest few are named, which makes the formula weaker and never wrong. Iteration numbers in the
/// claim are replaced by those of the event.
Term holdsOfRecent(const Trace &trace, const Event &point, Claim claim);

/// The same, on its way to the end of the kernel.
Term holdsOfLast(const Trace &trace, Claim claim);

/// Whether `guard` plainly holds wherever `known` does.
bool followsFrom(Term guard, Term known);

} // namespace gpuproof::prover
