// The report for programs.
#pragma once

#include "report/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuproof::report {

/// Prints one document. Bytes that are not UTF-8 become U+FFFD.
void printJson(const Report &report, llvm::raw_ostream &out);

} // namespace gpuproof::report
