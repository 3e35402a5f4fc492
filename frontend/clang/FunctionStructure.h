// Reads from Clang's syntax tree where the text of a function can be edited.
#pragma once

#include "frontend/Structure.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace gpuproof::frontend {

/// Empty unless this is the definition of a function that runs only on the device, in a file whose
/// lines no `#line` renumbers.
std::optional<FunctionStructure> describeFunction(const clang::FunctionDecl &function);

} // namespace gpuproof::frontend
