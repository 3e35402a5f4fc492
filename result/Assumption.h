// What a verdict takes for granted.
#pragma once

#include "support/Position.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace gpuproof::result {

struct Assumption {
  /// Each comment says what the `subjects` are. Without one, there are none.
  enum class Kind : uint8_t {
    // Stated by the host code or the user.
    HostFacts,          ///< Each fact, as the front end prints it.
    RecordedFacts,      ///< The same.
    Precondition,       ///< The condition.
    Assume,             ///< The condition, which has a position.
    Allow,              ///< The reason, which has a position.
    Extents,            ///< Buffers.
    Distinct,           ///< A buffer.
    DistinctButPadding, ///< A buffer.
    Pure,               ///< Functions.
    Sorted,             ///< A buffer.
    NoWrap,             ///< A buffer.
    LockStep,           ///< The warp size.
    BoundsUnchecked,
    BlocksUnchecked,
    // Made by default.
    UnreadAxes,
    CooperativeLaunch,
    UniformGroups,
    UniformBoundedGroups,
    MixedScopes, ///< Buffers.
    EqualRounding,
    Translation, ///< What the front end says that it assumed.
    // Made where a proof needs them.
    NoAtomicWrap, ///< A buffer.
    Termination,
    NoDeadlock,
  };

  Kind kind;
  std::vector<std::string> subjects = {};
  /// The line of a directive, with no column.
  std::optional<Position> position = {};
  bool operator==(const Assumption &) const = default;
};

} // namespace gpuproof::result
