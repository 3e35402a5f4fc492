// The parts of which kernels are composed.
#pragma once

#include "test/differential/generate/Idioms.h"

#include <span>

namespace gpuproof::differential {

/// Writes statements that have no fault, but for a slip that the writer grants. All threads of the
/// block reach them together, and they use memory of their own.
struct Phase {
  enum Trait : uint8_t {
    /// It would have a fault if it ran twice or not at all.
    RunsOnce = 1,
    /// It may return, so it ends the kernel.
    ComesLast = 2,
    NeedsOpenCl = 4,
    /// It needs a given block of one dimension and at most 16 threads.
    NeedsShortRow = 8,
    NeedsCuda = 16,
    /// It needs a given block of at least two warps.
    NeedsTwoWarps = 32,
  };

  const char *name;
  void (*write)(Writer &);
  int weight;
  int traits = 0;
};

std::span<const Phase> sharingPhases();
std::span<const Phase> steeringPhases();
std::span<const Phase> indexingPhases();
std::span<const Phase> callerPhases();
std::span<const Phase> atomicPhases();
std::span<const Phase> copyPhases();
std::span<const Phase> skeletonPhases();
std::span<const Phase> probePhases();
std::span<const Phase> definednessPhases();

/// These need a block of whole warps.
std::span<const Phase> warpPhases();
std::span<const Phase> groupPhases();
std::span<const Phase> transferPhases();
std::span<const Phase> handOverPhases();
std::span<const Phase> cooperativeSkeletonPhases();
std::span<const Phase> cooperativeDefinednessPhases();

} // namespace gpuproof::differential
