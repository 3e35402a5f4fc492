// The integer arithmetic in which a wrap would move an access out of place.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::analysis {

/// It is followed back through sums, products, quotients, conversions and choices. A mask, a
/// remainder or an exclusive or ends it, since it brings any number into range, as in a hash.
class IndexArithmetic {
public:
  explicit IndexArithmetic(const ir::Kernel &kernel);

  bool reachesAddress(ir::ValueId value) const { return toAddresses.contains(value); }
  /// Whether it reaches an address or a branch.
  bool contains(ir::ValueId value) const { return toBoth.contains(value); }
  /// Whether it is computed from what memory holds, or from another thread's values.
  bool isData(ir::ValueId value) const { return data.contains(value); }

private:
  llvm::DenseSet<ir::ValueId> toAddresses;
  llvm::DenseSet<ir::ValueId> toBoth;
  llvm::DenseSet<ir::ValueId> data;
};

} // namespace gpuproof::analysis
