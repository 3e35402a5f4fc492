// The solver gives this reason, and the reports put it into words.
#pragma once

#include <cstdint>

namespace gpuproof {

/// Why a formula was not decided. Where several methods fail, the last of their reasons counts.
enum class UnknownReason : uint8_t {
  /// The methods that apply see only a weaker formula, or cannot decide its theory.
  IncompleteTheory,
  /// A number outgrew `Integer`.
  NumberTooLarge,
  /// More effort might decide it.
  ResourceLimit,
  TimeLimit,
  /// Z3 reported an error.
  SolverError,
};

} // namespace gpuproof
