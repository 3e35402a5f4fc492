// A baseline on disk.
#pragma once

#include "report/baseline/Baseline.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gpuproof::report {

/// Reads the file if there is one, lets `change` edit the entries, and replaces the file
/// atomically. Other updates wait meanwhile.
std::optional<Diagnostic> updateBaseline(const std::string &path,
                                         llvm::function_ref<void(Baseline &)> change);

} // namespace gpuproof::report
