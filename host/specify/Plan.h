// One launch, said in terms of the kernel's own arguments and sizes.
#pragma once

#include "host/specify/Cases.h"
#include "query/QuerySet.h"

namespace gpuproof::host {

/// Its terms have no unknowns. Their leaves are constants, launch sizes and parameters, of which
/// those beyond the kernel's own are the `hostValues`.
struct Plan {
  /// What a parameter is, in terms of those that have no definition.
  struct Definition {
    Term parameter;
    Term value;
    auto operator<=>(const Definition &) const = default;
  };

  /// A pointer argument that leads `offset` bytes into the object of another, or into its own.
  struct Overlap {
    ir::ObjectId object;
    ir::ObjectId within;
    Term offset;
    auto operator<=>(const Overlap &) const = default;
  };

  struct Extent {
    ir::ObjectId object;
    std::optional<Term> bytes;
    /// If not, it is a `query::Allocation`.
    bool isBinding;
    std::optional<uint64_t> bytesBefore = {};
    bool isShared = false;
    bool isInDoubt = false;
    auto operator<=>(const Extent &) const = default;
  };

  /// A scalar that an object holds at the launch.
  struct Scalar {
    ir::ObjectId object;
    uint64_t offset;
    Term value;
    auto operator<=>(const Scalar &) const = default;
  };

  /// Each is empty where the user's sizes, or the default, are to hold.
  std::optional<ir::Shape> block;
  std::optional<ir::Shape> grid;
  std::optional<ir::Shape> cluster = {};
  std::vector<Definition> definitions = {};
  std::vector<Term> facts = {};
  /// Conditions of which one holds, if there are any.
  std::vector<Term> alternatives = {};
  std::vector<Overlap> overlaps = {};
  std::vector<Extent> extents = {};
  std::vector<Scalar> scalars = {};
  std::vector<std::pair<ir::ObjectId, std::vector<uint8_t>>> contents = {};
  /// For the buffers that the kernel compares with null, whether they are.
  std::vector<std::pair<ir::ObjectId, bool>> nulls = {};
  /// Their widths.
  std::vector<unsigned> hostValues = {};
  /// Whether a size is 1 only because it comes from out of sight and the kernel never reads it.
  bool leansOnDefault = false;

  auto operator<=>(const Plan &) const = default;
};

/// A plan, with what does not tell it from others.
struct PlacedPlan {
  Plan plan;
  std::vector<query::LaunchCall> calls = {};
  std::vector<std::string> hostValueNames = {};
  std::vector<query::LostInput> lost = {};
  /// Why a buffer has no binding extent, if a lost value is to blame.
  std::map<ir::ObjectId, ir::Loss> lostExtents = {};
  std::vector<ir::ParameterId> narrowed = {};
  std::vector<std::string> contiguous = {};
  std::map<ir::ParameterId, std::string> namesInHost = {};
  std::map<ir::ParameterId, int> strideAxes = {};
};

/// `ignoresOverlaps` takes all pointers to be apart.
PlacedPlan planOf(World &world, const Case &launch, const KernelLaunches &found,
                  bool ignoresOverlaps = false);

/// Merges plans until there are few. Each launch stays covered, and each fact that those of one
/// merged plan share stays.
std::vector<PlacedPlan> condense(Terms &terms, std::vector<PlacedPlan> plans,
                                 const KernelLaunches &found);

Term sizeLeaf(Terms &terms, ir::LaunchValue value, unsigned axis);
ir::LaunchQuery queryOf(const Node &leaf);

} // namespace gpuproof::host
