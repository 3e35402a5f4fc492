// What a run must execute to show the faults of the accesses to some objects.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpuproof::interpreter {

/// It has all that other threads can notice, the accesses to the watched objects, and what steers
/// those. What it leaves out is unknown to the run, so a run of the slice is part of a run of the
/// kernel. A loop that is left out is counted, or else cannot be waiting for another thread: it is
/// then taken to end, as C and C++ take it (C11 6.8.5).
class Slice {
public:
  Slice(const ir::Kernel &kernel, const ir::Table<ir::ValueId, ir::BlockId> &blockOf,
        llvm::ArrayRef<ir::ObjectId> watched);

  bool contains(ir::ValueId instruction) const { return executed.contains(instruction); }
  /// Where both ways lead, if the block has a branch that steers nothing.
  std::optional<ir::BlockId> shortcutFrom(ir::BlockId block) const;
  /// Where a loop leads that starts at this block and is there only for its watched reads.
  std::optional<ir::BlockId> bypassFrom(ir::BlockId header) const;

private:
  using Objects = llvm::SmallVector<ir::ObjectId, 2>;

  Objects targetsOf(llvm::ArrayRef<ir::ValueId> pointers) const;
  bool isOnlyPrivate(const ir::Instruction &write) const;
  bool mayWait(const ir::Loop &loop) const;
  bool isRoot(const ir::Instruction &instruction, llvm::ArrayRef<ir::ObjectId> watched) const;
  void keep(ir::BlockId block);
  void execute(ir::ValueId id);
  void needValue(ir::ValueId id);
  void needContents(ir::ObjectId object);
  void closeOverData();
  bool addSteeringBranches();
  /// The only block that is not idle to which `start` leads through idle ones, if there is one.
  std::optional<ir::BlockId> onlyEndFrom(ir::BlockId start,
                                         llvm::function_ref<bool(ir::BlockId)> isIdle) const;
  bool isUnobserved(const ir::Loop &loop) const;

  const ir::Kernel &kernel;
  const ir::Table<ir::ValueId, ir::BlockId> &blockOf;
  /// The instructions that may write each object, until its contents are needed.
  ir::Table<ir::ObjectId, std::vector<ir::ValueId>> writers;
  llvm::DenseSet<ir::ValueId> executed;
  /// The values that steer something, and those among them whose sources are still to be added.
  llvm::DenseSet<ir::ValueId> needed;
  std::vector<ir::ValueId> pending;
  llvm::DenseSet<ir::BlockId> kept;
  llvm::DenseSet<ir::BlockId> steering;
  llvm::DenseSet<ir::BlockId> waitingHeaders;
};

} // namespace gpuproof::interpreter
