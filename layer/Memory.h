// Knows the program's memory objects and shared allocations, and so what the bytes of an argument
// mean.
#pragma once

#include "recording/Recording.h"

#include <span>
#include <unordered_map>

namespace gpuproof::layer {

/// A position within an allocation. Two allocations overlap only if they are in one address space.
struct Place {
  /// For all that has an address on the host. Any other memory object has a space of its own.
  static constexpr uint64_t HostSpace = 0;

  uint64_t space = HostSpace;
  /// Of the allocation.
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t address = 0;
};

/// An argument whose regions are yet to get their allocations and offsets, which depend on the
/// other arguments of the launch.
struct PlacedArgument {
  recording::Argument argument;
  /// One for each region, or for a pipe.
  std::vector<Place> places;
};

std::vector<recording::Argument> numberAllocations(std::span<const PlacedArgument> arguments);

class Memory {
public:
  /// Where the storage of a memory object comes from.
  struct Storage {
    /// The buffer or image that it is part of, or null.
    const void *parent = nullptr;
    uint64_t offset = 0;
    /// The host's memory that it uses, or null.
    const void *host = nullptr;
  };

  void addObject(const void *handle, recording::Argument description, const Storage &storage);
  void removeObject(const void *handle);
  /// For a sampler or a queue.
  void addHandle(const void *handle, recording::Argument description);

  void addAllocation(uint64_t address, uint64_t size, recording::Access access);
  /// Kernels may now reach the buffer through pointers.
  void addDeviceAddress(const void *handle, uint64_t address);
  void removeAllocation(uint64_t address) { allocations.erase(address); }

  /// For the bytes that `clSetKernelArg` is given.
  PlacedArgument interpret(std::span<const uint8_t> bytes) const;
  PlacedArgument interpretPointer(uint64_t address) const;

private:
  struct Allocation {
    Place place;
    uint64_t size;
    recording::Access access;
  };

  std::optional<std::pair<recording::Pointer, Place>> findPointer(uint64_t address) const;

  std::unordered_map<const void *, PlacedArgument> handles;
  /// By the address that kernels know them by.
  std::map<uint64_t, Allocation> allocations;
  std::unordered_multimap<const void *, uint64_t> deviceAddresses;
  uint64_t lastSpace = Place::HostSpace;
};

} // namespace gpuproof::layer
