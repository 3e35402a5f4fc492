// The part of the program between the two accesses of a race.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"

namespace gpuproof::verify {

/// Where an instruction stands in the layout.
using Order = std::pair<ir::BlockId, ptrdiff_t>;

Order orderOf(const analysis::Facts &facts, ir::ValueId id);

/// Where a barrier would help.
struct Gap {
  /// In program order, which need not be that of the run.
  const interpreter::Step *earlier;
  const interpreter::Step *later;
  Order from;
  Order to;
  /// The loop whose end the gap spans.
  std::optional<ir::LoopId> around;
};

Gap gapOf(const analysis::Facts &facts, const interpreter::Race &race);

} // namespace gpuproof::verify
