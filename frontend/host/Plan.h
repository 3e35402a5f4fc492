// One launch, said in terms of the kernel's own arguments and sizes.
#pragma once

#include "frontend/host/HostCode.h"
#include "frontend/host/KernelUse.h"
#include "query/LaunchCall.h"

#include "llvm/ADT/StringMap.h"

namespace gpuproof::frontend::host {

/// Its terms have no unknowns. Their leaves are constants, launch sizes and parameters, of which
/// those beyond the kernel's own are the `hostValues`.
struct Plan {
  /// What a parameter is, in terms of those that have no definition.
  struct Definition {
    Term parameter;
    Term value;
    bool operator==(const Definition &) const = default;
  };
  /// A pointer argument that leads `offset` bytes into the object of another, or into its own.
  struct Overlap {
    ir::ObjectId object;
    ir::ObjectId within;
    Term offset;
    bool operator==(const Overlap &) const = default;
  };
  struct Extent {
    ir::ObjectId object;
    Term bytes;
    bool operator==(const Extent &) const = default;
  };
  /// A 32-bit word that a buffer holds at the launch.
  struct Word {
    ir::ObjectId object;
    unsigned index;
    Term value;
    bool operator==(const Word &) const = default;
  };

  /// Each is empty where the user's sizes, or the default, are to hold.
  std::optional<ir::Shape> block;
  std::optional<ir::Shape> grid;
  std::optional<ir::Shape> cluster = {};
  std::vector<Definition> definitions = {};
  std::vector<Term> facts = {};
  /// Conditions of which one holds, if there are any.
  llvm::SmallVector<Term, 4> combinations = {};
  std::vector<Overlap> overlaps = {};
  std::vector<Extent> extents = {};
  std::vector<Word> words = {};
  /// For the buffers that the kernel compares with null, whether they are.
  std::vector<std::pair<ir::ObjectId, bool>> nulls = {};
  std::vector<std::pair<std::string, unsigned>> hostValues = {};
  /// Whether a size is 1 only because it comes from out of sight and the kernel never reads it.
  bool leansOnDefault = false;

  bool operator==(const Plan &) const = default;
};

struct PlacedPlan {
  Plan plan;
  std::vector<query::LaunchCall> calls = {};
};

/// By the names of the kernel's parameters and objects. Null where several share a name.
llvm::StringMap<const Argument *> argumentsByName(const Launch &launch, const ir::Kernel &kernel);

Plan planOf(HostCode &host, const Launch &launch, const ir::Kernel &kernel, const KernelUse &use);

/// Merges equal plans, and weakens the rest until there are few. Each launch stays covered.
std::vector<PlacedPlan> condense(Terms &terms, std::vector<PlacedPlan> plans);

Term sizeLeaf(Terms &terms, ir::LaunchValue value, unsigned axis);
ir::LaunchQuery queryOf(const Node &leaf);

} // namespace gpuproof::frontend::host
