// Runs a call of a library's function by the tables.
#pragma once

#include "host/models/Machine.h"

namespace gpuproof::host {

/// Empty, with nothing changed, unless the function has a model that fits the call.
std::optional<Term> callByModel(Machine &machine, Entity callee, const Invocation &invocation);

/// Takes the function to do all that one of its library may do.
Term callByLibrary(Machine &machine, Entity callee, const Invocation &invocation);

} // namespace gpuproof::host
