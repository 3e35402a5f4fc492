// Links the separately compiled units of an OpenCL program, as `clLinkProgram` does.
#pragma once

#include "frontend/syntax/Compilation.h"

namespace gpuproof::frontend {

/// Gives the functions that `compilation` lacks the definitions that `options.linkedUnits` have. A
/// unit that cannot be linked leaves them undefined, with a warning.
void linkUnits(Compilation &compilation, const Options &options);

} // namespace gpuproof::frontend
