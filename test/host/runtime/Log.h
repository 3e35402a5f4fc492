// What the logging runtime writes down of each launch.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gpuproof::host_campaign {

/// An allocation, or a variable of the device.
struct Region {
  uint64_t address;
  uint64_t bytes;
  /// Each byte that differs from the one before it, by its offset. The first is always listed.
  std::map<uint64_t, uint8_t> changes;
  /// Empty for an allocation.
  std::string variable = {};

  uint64_t end() const { return address + bytes; }
  bool contains(uint64_t pointer) const { return address <= pointer && pointer < end(); }
  uint8_t byteAt(uint64_t offset) const { return std::prev(changes.upper_bound(offset))->second; }

  auto operator<=>(const Region &) const = default;
  void serialize(auto &archive) { archive(address, bytes, changes, variable); }
};

struct LoggedLaunch {
  using Sizes = std::array<uint32_t, 3>;

  std::string kernel;
  Sizes grid;
  Sizes block;
  Sizes cluster = {1, 1, 1};
  uint64_t sharedBytes = 0;
  /// The bytes of each.
  std::vector<std::vector<uint8_t>> arguments = {};
  /// All variables, and the allocations that the arguments point into, before the kernel runs.
  std::vector<Region> regions = {};

  auto operator<=>(const LoggedLaunch &) const = default;
  void serialize(auto &archive) {
    archive(kernel, grid, block, cluster, sharedBytes, arguments, regions);
  }
};

} // namespace gpuproof::host_campaign
