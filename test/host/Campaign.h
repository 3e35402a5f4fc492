// Tries many generated programs, and reports on standard output.
#pragma once

#include "test/host/Trial.h"

namespace gpuproof::host_campaign {

struct Plan {
  uint64_t seed = 1;
  unsigned count = 500;
  unsigned jobs = 1;
  /// Of processor time, to read and judge one program.
  double seconds = 30;
  /// If not empty, each program has this feature alone.
  std::string feature = {};
  Demand demand = Demand::Nothing;
  /// The least percentage of launches that must be read with extents.
  double floor = 0;
  /// How many failures are printed.
  unsigned shown = 3;
  bool shrinks = true;
  bool isVerbose = false;
};

/// Returns whether there was no failure, and enough was read.
bool runCampaign(const Plan &plan);

} // namespace gpuproof::host_campaign
