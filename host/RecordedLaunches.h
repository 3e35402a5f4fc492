// Turns the launches of a recorded run into what the verifier is asked.
#pragma once

#include "query/QuerySet.h"
#include "recording/Recording.h"

namespace gpuproof::host {

struct KernelOnDevice {
  const recording::Kernel &kernel;
  const recording::Device &device;
};

struct RecordedLaunches {
  std::vector<query::LaunchSpec> specs;
  /// Whether some launch passes arguments that the kernel's parameters do not take.
  bool hasMisfit = false;
  /// Whether some launch has a smaller last work-group that the kernel can tell from the others.
  bool hasPartialGroup = false;
};

/// The specs cover every launch but those that the flags speak of. `file` holds the recording, and
/// `given` has the sizes that the user asks about in place of the recorded ones.
RecordedLaunches specifyRecorded(const ir::Kernel &kernel, llvm::ArrayRef<KernelOnDevice> records,
                                 const std::string &file, const query::LaunchSizes &given);

} // namespace gpuproof::host
