// What a kernel does with its arguments, its variables and its launch.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::host {

struct KernelUse {
  explicit KernelUse(const ir::Kernel &kernel);

  bool reads(ir::LaunchValue value, unsigned axis) const {
    return launchValues.contains({value, axis});
  }

  /// All that it may write, unless `mayWriteAnything`. Soundness rests on these two alone.
  llvm::DenseSet<ir::ObjectId> written;
  bool mayWriteAnything = false;

  llvm::DenseSet<ir::ObjectId> accessed;
  /// The buffers in which what the kernel touches may depend on data.
  llvm::DenseSet<ir::ObjectId> indexedByData;
  /// The buffers whose size or contents a directive gives, and those that `alias` names.
  llvm::DenseSet<ir::ObjectId> sized;
  llvm::DenseSet<ir::ObjectId> described;
  llvm::DenseSet<ir::ObjectId> aliased;
  llvm::DenseSet<ir::ObjectId> comparedWithNull;
  /// The inputs that may decide an address or a branch.
  llvm::DenseSet<ir::ParameterId> steeringParameters;
  llvm::DenseSet<ir::ObjectId> steeringContents;
  std::optional<ir::ObjectId> dynamicShared;

private:
  llvm::DenseSet<std::pair<ir::LaunchValue, unsigned>> launchValues;
};

} // namespace gpuproof::host
