// Prints what a run would work on, in place of verdicts.
#pragma once

#include "driver/Inputs.h"

namespace gpuproof::driver {

/// Each file's settings, in the words of gpuproof.toml.
void printConfiguration(const Inputs &inputs, llvm::raw_ostream &out);

/// The specialized kernel of each query. What goes wrong is added to the report.
void printIr(const Inputs &inputs, const Options &options, report::Report &report,
             llvm::raw_ostream &out);

} // namespace gpuproof::driver
