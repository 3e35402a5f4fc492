// Verifies the jobs, and proposes or applies the fixes for what was found.
#pragma once

#include "driver/Inputs.h"
#include "engine/Pipeline.h"

namespace gpuproof::driver {

/// The jobs are those of the `inputs`. After `--fix`, the report is about the files as they are
/// now.
report::Report checkAndFix(llvm::ArrayRef<engine::Job> jobs, const Inputs &inputs,
                           const Options &options, const engine::Resources &resources,
                           const engine::Observer &observer,
                           const engine::NeighbourSearch &neighbours);

} // namespace gpuproof::driver
