// Survives libraries that trust their input.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace gpuproof::frontend {

/// Empty if `action` returned. If it crashed or aborted: the first line of what it said, if
/// anything. All that it worked on must then be leaked.
std::optional<std::string> recoverFromCrash(llvm::function_ref<void()> action);

} // namespace gpuproof::frontend
