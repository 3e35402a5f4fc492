// Reads how programs launch their kernels.
#pragma once

#include "host/Unit.h"
#include "query/QuerySet.h"

#include <set>

namespace gpuproof::host {

/// The functions whose definitions could change a reading, each as the path of a unit that calls it
/// and its identifier.
using Wanted = std::set<std::pair<std::string, std::string>>;

struct Reading {
  /// For each unit, one for each of its kernels.
  std::vector<std::vector<query::KnownLaunches>> launches;
  Wanted wanted;
};

/// Groups the units, by their indices, so that no program has units of two groups.
std::vector<std::vector<size_t>> groupByPrograms(llvm::ArrayRef<Unit> units);

/// Every launch that the programs of these units can make is covered by one of the results.
Reading readLaunches(llvm::ArrayRef<Unit> units);

} // namespace gpuproof::host
