// The report for code scanning services and viewers, in SARIF 2.1.0.
#pragma once

#include "report/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuproof::report {

/// Prints one document. Files below the working folder are named relative to it.
void printSarif(const Report &report, llvm::raw_ostream &out);

} // namespace gpuproof::report
