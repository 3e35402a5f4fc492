// All that is known of a kernel before a solver is asked.
#pragma once

#include "analysis/BackwardSlice.h"
#include "analysis/ControlFlow.h"
#include "analysis/Signedness.h"

namespace gpuproof::analysis {

struct Facts {
  explicit Facts(const ir::Kernel &kernel)
      : kernel(kernel), flow(kernel), pointsTo(kernel), isRelevant(kernel, pointsTo),
        isSigned(guessSignedness(kernel)) {}

  const ir::Kernel &kernel;
  ControlFlow flow;
  PointsTo pointsTo;
  BackwardSlice isRelevant;
  ir::Table<ir::ValueId, uint8_t> isSigned;
};

} // namespace gpuproof::analysis
