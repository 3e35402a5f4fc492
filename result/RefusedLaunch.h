// What is wrong with a launch.
#pragma once

#include "result/Witness.h"

namespace gpuproof::result {

/// What a launch must keep to. Each comment says what is held against which limit.
enum class LaunchRule : uint8_t {
  // Of the sizes. A launch that breaks one of these runs nothing.
  SomeThreads,     ///< The block's size along an axis, and 1.
  SomeBlocks,      ///< The grid's size along an axis, and 1.
  BlockThreads,    ///< The threads of a block, and the device's limit.
  BlockSize,       ///< The block's size along an axis, and the device's limit.
  LaunchBounds,    ///< The threads of a block, and `__launch_bounds__`.
  RequiredBlock,   ///< The block's size along an axis, and `reqd_work_group_size`.
  GridSize,        ///< The grid's size along an axis, and the device's limit.
  RequiredCluster, ///< The cluster's size along an axis, and `__cluster_dims__`.
  ClusterBlocks,   ///< The blocks of a cluster, and the device's limit.
  WholeClusters,   ///< The grid's size along an axis, and the cluster's.
  // Of what must be asked for.
  PortableCluster, ///< The blocks of a cluster, and the most that need no attribute.
  SharedMemory,    ///< The bytes of dynamic shared memory, and what the target leaves for them.
  SharedOptIn,     ///< The same, and what the kernel's attribute leaves.
  Cooperative,     ///< The related site is a barrier of the grid.
  Accepted,        ///< The subject is the error with which a device refused a recorded launch.
  // Of directives.
  BlockDirective, ///< The block's size along an axis, and the directive's.
  GridDirective,  ///< The grid's size along an axis, and the directive's.
  Precondition,   ///< The subject is the condition, and the related site its directive.
  Extent,         ///< The bytes that the subject has, and those that the related site asks for.
  /// Of the verifier: the threads along an axis, and 2^31 - 1.
  CoveredThreads,
};

/// The primary site is the launch, or the kernel if the user gave the sizes. It has no witness.
struct RefusedLaunch {
  LaunchRule rule;
  uint64_t amount = 0;
  uint64_t limit = 0;
  uint8_t axis = 0;
  std::string subject = {};
  /// Beside the dynamic shared memory.
  uint64_t staticBytes = 0;
  /// The inputs that it takes.
  std::vector<NamedNumber> values = {};
};

} // namespace gpuproof::result
