// Tells which findings are one fault that several instances, launches or targets of a kernel share.
#pragma once

#include "report/Report.h"

namespace gpuproof::report {

struct Occurrence {
  const KernelReport *kernel;
  const result::Finding *finding;
};

/// All the occurrences of one fault, in the order of the report. Each is in another verdict.
using Occurrences = std::vector<Occurrence>;

/// The groups are in the order of their first occurrences.
std::vector<Occurrences> groupByFault(llvm::ArrayRef<Occurrence> occurrences);
std::vector<Occurrences> groupByFault(const Report &report);

} // namespace gpuproof::report
