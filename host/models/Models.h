// Runs a call of a library's function by the tables.
#pragma once

#include "host/models/Machine.h"

namespace gpuproof::host {

/// Empty, with nothing changed, unless the function has a model that fits the call.
std::optional<Term> callByModel(Machine &machine, Entity callee, const Invocation &invocation);

/// Takes the function to do all that one of its library may do.
Term callByLibrary(Machine &machine, Entity callee, const Invocation &invocation);

/// Whether the program may go by its answer to refuse a value, as by that of `std::set::count`.
bool mayCheckArguments(const LibraryFunction &function);

} // namespace gpuproof::host
