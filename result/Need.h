// What a proof asks of the inputs that are left to the caller. Any sensible caller provides it.
#pragma once

#include "ir/Loss.h"
#include "result/RefusedLaunch.h"
#include "support/Position.h"

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace gpuproof::result {

/// A buffer or image of unknown size is at least so large.
struct Footprint {
  enum class Unit : uint8_t { Element, Byte, Pixel };
  std::string buffer;
  /// An expression of the source, or one for each axis of an image. Empty if it cannot be put into
  /// words, and the bounds are then not checked.
  std::vector<std::string> sizes = {};
  Unit unit = Unit::Element;
  /// What kept it from being held against the allocation, if that was lost.
  std::optional<ir::Loss> loss = {};
};

/// A wider value of the host fits the argument that it is passed as.
struct FitsArgument {
  std::string argument;
  unsigned width;
};

/// Tensors of the host, whose strides the kernel is not given, have no gaps or overlaps.
struct Contiguous {
  std::vector<std::string> tensors;
};

/// Index arithmetic stays below 2^`bits`.
struct IndexLimit {
  /// Its largest value, as an expression of the source. Empty if that cannot be put into words.
  std::string largest;
  unsigned bits;
  /// Where it is computed, and then where smaller values are. None if it is an argument.
  std::vector<Position> positions;
};

struct NonNegative {
  /// Arguments, or expressions of them.
  std::vector<std::string> sizes;
  /// Whether they may not be 0 either, as divisors.
  bool arePositive;
};

/// The device takes the launch only if this holds.
struct LaunchLimit {
  /// An expression of the source. Empty for a size of shared memory or of a cluster that is a
  /// constant, or has no name.
  std::string condition;
  LaunchRule rule;
  uint64_t limit;
  bool operator==(const LaunchLimit &) const = default;
};

/// Buffers start at addresses that are aligned beyond what their types promise.
struct AlignedStart {
  std::vector<std::string> buffers;
  uint64_t bytes;
};

/// Offsets that come from memory keep an access aligned.
struct AlignedData {
  Position access;
  uint64_t bytes;
};

struct NoOverlap {
  std::vector<std::string> buffers;
  /// Whether an `alias` directive lets some be the same pointer.
  bool hasAliases;
};

struct Need {
  enum class Kind : uint8_t { Extent, Size, Alignment, Overlap };

  std::variant<Footprint, Contiguous, IndexLimit, NonNegative, FitsArgument, LaunchLimit,
               AlignedStart, AlignedData, NoOverlap>
      demand;
  /// The directive that states it, without the comment's prefix. Empty if there is none.
  std::string directive = {};
};

} // namespace gpuproof::result
