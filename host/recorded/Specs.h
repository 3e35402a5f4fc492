// What is asked about one recorded launch, or one folded group of launches.
#pragma once

#include "host/link/KernelUse.h"
#include "query/QuerySet.h"
#include "recording/Recording.h"

#include <set>

namespace gpuproof::host {

struct RecordedKernel {
  const ir::Kernel &kernel;
  KernelUse use;
  /// The file that holds the recording.
  Position site;
  /// The sizes that the user asks about in place of the recorded ones.
  const query::LaunchSizes &given;
  /// Those that steer nothing and differ between launches, which would only be verified twice.
  llvm::DenseSet<ir::ParameterId> unstated{};
  /// What the devices may choose. These are 0 and empty if they do not say.
  uint64_t largestGroup = 0;
  std::set<uint64_t> subGroupSizes = {};
};

/// Whether the work-groups of the launch are all of one size.
bool hasUniformGroups(const recording::Launch &launch);

/// Empty unless the argument is a value that holds the parameter's bytes as they were passed.
std::optional<uint64_t> bitsOf(const ir::Parameter &parameter, const recording::Launch &launch);

/// `folded` is null for a launch that is exact. Otherwise `launch` is one of its samples.
std::vector<query::LaunchSpec> specsOf(const RecordedKernel &recorded,
                                       const recording::Launch &launch,
                                       const recording::FoldedLaunches *folded);

} // namespace gpuproof::host
