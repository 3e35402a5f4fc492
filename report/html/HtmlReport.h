// The report for a review: one page that needs no other file, no network and no scripts.
#pragma once

#include "report/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuproof::report {

void printHtml(const Report &report, llvm::raw_ostream &out);

} // namespace gpuproof::report
