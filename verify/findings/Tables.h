// Finds how the tables among a kernel's inputs, such as indices, offsets and counts, come to an
// address.
#pragma once

#include "analysis/Facts.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::verify {

/// An element of a table, and what it is to a value that is computed from it.
struct TableUse {
  enum class Role : uint8_t {
    /// The value moves in step with it.
    Index,
    Quotient,
    /// It goes through a remainder or a mask.
    Remainder,
    /// It bounds a loop, with whose counter the value moves.
    Length,
    /// The value is the place that a binary search of the table finds.
    SearchKey,
    /// It alone can end a loop, with whose counter the value moves.
    Sentinel,
    /// The value is a ticket, and data chooses the counter.
    Cursor,
    /// It chooses that counter.
    CounterIndex,
  };
  Role role;
  ir::ObjectId table;
  /// The load or atomic.
  ir::ValueId access;
};

/// A table is a buffer with elements of 32 bits or more, of whose contents nothing is stated.
/// Nothing here carries a proof: it only tells which faults are in doubt.
class Tables {
public:
  explicit Tables(const analysis::Facts &facts);

  /// Follows the value through private and shared memory too.
  std::vector<TableUse> usesIn(ir::ValueId value) const {
    return trace(value, /*throughPrivate=*/true);
  }
  /// Whether the kernel compares the element with a limit, and so expects it to exceed that.
  bool isChecked(const TableUse &use) const;
  /// Whether the element says where to load something else.
  bool isIndirect(const TableUse &use) const;
  /// Whether the threads of one block, or else those of two, may read different elements.
  bool differsWithin(const TableUse &use, bool isSameBlock) const;
  /// The constants with which the kernel compares an element, as the cases of a `switch`.
  std::map<ir::ObjectId, std::set<uint64_t>> listedCases() const;

private:
  using Values = llvm::SmallSetVector<ir::ValueId, 16>;

  std::vector<TableUse> trace(ir::ValueId value, bool throughPrivate) const;
  Values slice(ir::ValueId value) const;
  llvm::SmallVector<ir::ValueId> instructionsOf(ir::LoopId loop) const;
  std::optional<ir::LoopId> loopOfCounter(ir::ValueId value) const;
  llvm::SmallVector<ir::ValueId> boundsOf(ir::ValueId counter, ir::LoopId loop) const;
  llvm::SmallVector<ir::ValueId> probesOf(ir::ValueId place, ir::LoopId loop) const;
  llvm::SmallVector<ir::ValueId> sentinelsOf(ir::ValueId counter, ir::LoopId loop) const;
  bool isLimit(ir::ValueId value) const;

  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  /// The instructions of all blocks.
  std::vector<ir::ValueId> live;
  /// What the kernel stores to each private or shared object.
  ir::Table<ir::ObjectId, std::vector<ir::ValueId>> stored;
  llvm::DenseSet<ir::ObjectId> open;
};

} // namespace gpuproof::verify
