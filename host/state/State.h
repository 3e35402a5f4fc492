// What is known of the host's variables and allocations at one point of its code.
#pragma once

#include "host/Unit.h"
#include "host/state/PathCondition.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <memory>

namespace gpuproof::host {

/// Offsets are followed only within this distance of a region's start.
constexpr int64_t FarOffset = int64_t{1} << 48;

/// One scalar, or a run of bytes that all equal a constant or are taken from an unknown.
struct Cell {
  int64_t end;
  Term value;
  /// Of a run: the offset at which its unknown starts.
  std::optional<int64_t> origin = {};

  bool operator==(const Cell &) const = default;
};

/// Who else may know the address of a region. What it points to is exposed at least as much.
enum class Exposure : uint8_t {
  None,
  /// Other parts of the program can come to it through a global variable.
  Named,
  /// Its address has gone where it is not followed.
  Escaped,
};

struct Contents {
  /// By their offsets, with no gap.
  std::map<int64_t, Cell> cells;
  Exposure exposure = Exposure::None;
  /// Nothing changes it any more.
  bool isFrozen = false;
  /// If it is exposed, the cells hold only as long as this is the epoch of its kind of region.
  Term epoch = {};
};

/// What a pointer of the host may point to.
struct Region {
  enum class Kind : uint8_t {
    Local,
    Global,
    Allocation,
    /// What an unknown pointer points to. It may be any region whose address has escaped.
    Foreign,
    Function,
  };

  Kind kind;
  llvm::StringRef name = {};
  std::optional<Term> bytes = {};
  /// Of the elements of a vector, which grow in place: the most that they have taken so far.
  std::optional<int64_t> mostBytes = {};
  /// Of a global or a function.
  Entity entity = {};
  /// Of a foreign region: the pointer to it.
  std::optional<Term> base = {};
  bool isGiven = false;
  /// Whether a kernel can write it.
  bool isOnHeap = false;
  /// Whether an allocator of the runtime made it, which aligns to 256 bytes.
  bool isOfRuntime = false;
  /// Whether it is the storage of a tensor, which may also be written through a view that is lost.
  bool isOfTensor = false;
  /// The name of that tensor, if its size rests on a contiguity that nothing has checked.
  llvm::StringRef takenAsContiguous = {};
  /// Whether the function that it belongs to has returned.
  bool isDead = false;
  /// What it holds in a state that does not list it.
  std::shared_ptr<Contents> initial = {};
};

using Regions = ir::Table<RegionId, Region>;

/// Each kind of exposed region has an *epoch*, an unknown that is replaced whenever all regions of
/// that kind may have changed. So to forget them all takes no time.
enum class EpochKind : uint8_t {
  /// A foreign region that the run's caller has passed, and so none of those that the run makes.
  Given,
  Foreign,
  EscapedHeap,
  Escaped,
  NamedHeap,
  Named
};
using Epochs = std::array<Term, 6>;

struct State {
  bool isReachable = false;
  PathCondition path = {};
  PersistentMap<RegionId, std::shared_ptr<Contents>> regions{};
  Epochs epochs = {};
  /// Whether code that is not in sight has run, which may have let any named region escape.
  bool hasRunUnknownCode = false;
};

/// What the states of all runs refer to.
struct World {
  Terms terms;
  Regions regions;
  PathCondition::Steps steps;
  llvm::DenseMap<Term, RegionId> foreignRegions;
  /// The offsets between which a pointer stays, where its own is no constant.
  llvm::DenseMap<Term, std::pair<int64_t, int64_t>> windows;
  /// The names that are not in the source.
  llvm::StringSet<> texts;
};

} // namespace gpuproof::host
