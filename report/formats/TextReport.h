// The report for people, in the style of a compiler. It holds no timings, so that it repeats.
#pragma once

#include "report/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuproof::report {

/// Prints the errors and warnings about the input.
void printDiagnostics(const Report &report, llvm::raw_ostream &out);

/// Prints each kernel's findings and verdict, and a summary unless it would say nothing new.
void printVerdicts(const Report &report, llvm::raw_ostream &out);

} // namespace gpuproof::report
