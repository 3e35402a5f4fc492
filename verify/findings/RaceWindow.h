// The part of the program between the two accesses of a race, where a barrier would help.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"

namespace gpuproof::verify {

/// A block and an index into it. Points sort in layout order.
using ProgramPoint = std::pair<ir::BlockId, ptrdiff_t>;

ProgramPoint pointOf(const analysis::Facts &facts, ir::ValueId id);

struct RaceWindow {
  /// In program order, which need not be that of the run.
  const interpreter::Step *earlier;
  const interpreter::Step *later;
  ProgramPoint from;
  ProgramPoint to;
  /// The loop whose back edge lies between the two.
  std::optional<ir::LoopId> around;
};

RaceWindow windowOf(const analysis::Facts &facts, const interpreter::Race &race);

/// Whether the two are races of the same accesses, or races that one barrier would cure.
bool shareCause(const analysis::Facts &facts, const interpreter::Fault &a,
                const interpreter::Fault &b);

} // namespace gpuproof::verify
