// The device that a kernel is compiled for, as far as it bears on what the kernel means.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace gpuproof::ir {

enum class Language : uint8_t { OpenCL, Cuda };

/// The size of a CUDA warp. Masks of lanes, named barriers and matrices are defined in terms of it.
constexpr unsigned WarpLanes = 32;

struct Target {
  Language language;
  /// Empty where the driver chooses it, among the powers of two up to `maxSubGroupSize`.
  std::optional<unsigned> subGroupSize;
  unsigned maxSubGroupSize;
  /// Before `sm_70` a warp has one program counter, so every barrier is `.aligned`.
  bool hasIndependentThreadScheduling;

  // The largest launch. Grids and clusters count blocks.
  std::array<uint32_t, 3> maxBlock;
  uint32_t maxBlockThreads;
  std::array<uint32_t, 3> maxGrid;
  uint32_t maxClusterBlocks;
  /// Of a block, static and dynamic together. Empty where the device chooses it.
  std::optional<uint32_t> maxSharedBytes = {};
};

/// What a CUDA kernel may have unless `cudaFuncSetAttribute` asks for more.
constexpr uint32_t DefaultSharedBytes = 48 * 1024;
constexpr uint32_t PortableClusterBlocks = 8;

/// The largest configuration of a multiprocessor in the toolkit's cuda_occupancy.h, less the KiB
/// that the driver reserves from `sm_80` on.
constexpr uint32_t maxSharedBytesOf(unsigned computeCapability) {
  if (computeCapability < 70)
    return DefaultSharedBytes;
  if (computeCapability < 80)
    return (computeCapability == 75 ? 64 : 96) * 1024;
  if (computeCapability < 90)
    return (computeCapability == 80 || computeCapability == 87 ? 163 : 99) * 1024;
  return (computeCapability / 10 == 12 ? 99 : 227) * 1024;
}

/// `computeCapability` is 90 for `sm_90`.
constexpr Target cudaTarget(unsigned computeCapability = 90) {
  return {.language = Language::Cuda,
          .subGroupSize = WarpLanes,
          .maxSubGroupSize = WarpLanes,
          .hasIndependentThreadScheduling = computeCapability >= 70,
          .maxBlock = {1024, 1024, 64},
          .maxBlockThreads = 1024,
          .maxGrid = {INT32_MAX, 65535, 65535},
          .maxClusterBlocks = 16,
          .maxSharedBytes = maxSharedBytesOf(computeCapability)};
}

/// OpenCL leaves these to the device. Proofs are about one with the limits of today's GPUs.
constexpr Target openClTarget() {
  return {.language = Language::OpenCL,
          .subGroupSize = std::nullopt,
          .maxSubGroupSize = 128,
          .hasIndependentThreadScheduling = false,
          .maxBlock = {1024, 1024, 1024},
          .maxBlockThreads = 1024,
          .maxGrid = {INT32_MAX, INT32_MAX, INT32_MAX},
          .maxClusterBlocks = 1};
}

} // namespace gpuproof::ir
