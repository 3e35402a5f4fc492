// Writes a launch down exactly, for the check of the launch itself.
#pragma once

#include "host/specify/Cases.h"
#include "query/LaunchCall.h"

namespace gpuproof::host {

/// `conditions` are those of one of the launch's cases. The sizes keep their choices, so that it
/// still shows what those depend on.
query::LaunchCall callOf(Terms &terms, const Launch &launch, const Case &whole,
                         llvm::ArrayRef<Term> conditions, const KernelLaunches &found,
                         bool isExported);

} // namespace gpuproof::host
