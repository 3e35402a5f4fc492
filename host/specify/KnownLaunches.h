// Turns the launches that the runs came to into those to verify, given what the user stated.
#pragma once

#include "host/interpret/Launch.h"
#include "query/QuerySet.h"

namespace gpuproof::host {

/// `isExported` says that code which is not in sight can name the kernel. `noteLoss` is told where
/// values were lost that bear on a launch.
query::KnownLaunches specify(World &world, const KernelLaunches &found,
                             const query::LaunchSizes &options, bool isExported,
                             llvm::function_ref<void(const LossSite &)> noteLoss);

} // namespace gpuproof::host
