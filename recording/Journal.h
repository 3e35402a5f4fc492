// The folder in which the layer leaves what it sees, for `gpuproof record` to collect.
//
// Launches go to files that are mapped into memory. So a launch costs no system call, the program
// has no descriptor of ours to close, and what was written outlives the process however that ends.
#pragma once

#include "recording/Recording.h"

#include <atomic>

namespace gpuproof::recording::journal {

/// Names the folder.
constexpr const char *FolderVariable = "GPUPROOF_JOURNAL";

/// All processes map this file, which `gpuproof record` makes.
struct Status {
  static constexpr const char *FileName = "status";

  bool refusesBinaries;
  std::atomic<bool> isLayerLoaded;
  /// Something could not be written.
  std::atomic<bool> isIncomplete;
  /// The number of the next segment.
  std::atomic<uint32_t> segments;
};

/// The start of a segment, which is a file of entries that one process writes.
struct SegmentHeader {
  int32_t process;
  /// Nothing in it will change.
  std::atomic<bool> isClosed;
  /// The bytes that hold whole entries, with this header.
  std::atomic<uint64_t> used;
};

inline std::string segmentName(uint32_t number) { return "segment-" + std::to_string(number); }

/// Stands before each encoded `Entry`, unaligned.
struct EntryHeader {
  uint32_t size;
  /// The entry is written before the launch is made, since its kernel may bring the process down.
  /// This is set afterwards.
  int32_t error;
};

/// What is large and seldom new is an item: a file that is named by a hash, so that all processes
/// agree on its key.
using Key = uint64_t;

/// A `Program` without its kernels.
struct Build {
  static constexpr const char *Prefix = "build-";

  Device device;
  std::vector<Unit> units;
  std::vector<std::string> linkOptions;
};

/// What a binary that the program fetched was built from. Its key is the hash of the binary.
struct BinaryItem {
  /// A folder, which outlasts the journal as the program's own cache does.
  static constexpr const char *Prefix = "binaries/";

  Build build;
};

struct KernelItem {
  static constexpr const char *Prefix = "kernel-";

  Key build = 0;
  std::string name;
  uint64_t maxWorkGroupSize = 0;
};

struct GapItem {
  static constexpr const char *Prefix = "gap-";

  Gap gap;
};

template <typename Item> std::string itemName(Key key) {
  return Item::Prefix + std::to_string(key);
}

/// In the name of an item that is still being written.
constexpr char DraftMark = '~';

struct Entry {
  Key kernel = 0;
  Launch launch;
};

} // namespace gpuproof::recording::journal
