// What a kernel does with its arguments and its launch, as far as it bears on what to tell it.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/DenseSet.h"

namespace gpuproof::frontend::host {

struct KernelUse {
  explicit KernelUse(const ir::Kernel &kernel);

  bool reads(ir::LaunchValue value, unsigned axis) const {
    return launchValues.contains({value, axis});
  }

  /// The buffers in which what the kernel touches depends on data. The host's code may well keep
  /// that in range, in ways that are not read.
  llvm::DenseSet<ir::ObjectId> indexedByData;
  /// The buffers that a directive speaks of.
  llvm::DenseSet<ir::ObjectId> described;
  llvm::DenseSet<ir::ObjectId> accessed;
  llvm::DenseSet<ir::ObjectId> readAsIntegers;
  llvm::DenseSet<ir::ObjectId> comparedWithNull;
  /// The floats that steer a branch or are converted to integers.
  llvm::DenseSet<ir::ParameterId> steeringFloats;
  std::optional<ir::ObjectId> dynamicShared;

private:
  llvm::DenseSet<std::pair<ir::LaunchValue, unsigned>> launchValues;
};

} // namespace gpuproof::frontend::host
