// Writes a launch down exactly, for the check of the launch itself.
#pragma once

#include "frontend/host/HostCode.h"
#include "ir/Kernel.h"
#include "query/LaunchCall.h"

namespace gpuproof::frontend::host {

/// `conditions` are those of one of the launch's cases. The sizes keep their choices, so that it
/// still shows what those depend on.
query::LaunchCall callOf(Terms &terms, const Launch &launch, llvm::ArrayRef<Term> conditions,
                         const ir::Kernel &kernel, const KernelLaunches &found);

} // namespace gpuproof::frontend::host
