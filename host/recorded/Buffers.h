// States where the pointers of a recorded launch lead.
#pragma once

#include "host/link/KernelUse.h"
#include "host/recorded/Numbers.h"

namespace gpuproof::host {

/// One way to see the buffers of a launch.
struct BufferView {
  std::vector<query::Claim> claims = {};
  /// Whether the claims say of every two buffers if they overlap.
  bool areOverlapsKnown = true;
};

struct RecordedBuffers {
  /// Buffers that overlap in part are one object in the first view, which finds their races, and
  /// apart in the second, which holds each to its own bounds. Otherwise there is one view.
  std::vector<BufferView> views;
  /// Those of a size that does not vary.
  std::vector<query::LaunchCall::Allocation> allocations = {};
};

/// Whether the argument is one that a pointer or an image can be given.
bool suitsObject(const recording::Argument &argument, const ir::Object &object);

/// All arguments suit their objects.
RecordedBuffers describeBuffers(const ir::Kernel &kernel, const KernelUse &use,
                                const recording::Launch &launch, RecordedNumbers &numbers);

} // namespace gpuproof::host
