// Owns the journal of a run, and makes a recording of it.
#pragma once

#include "recorder/Folding.h"
#include "recording/Journal.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

namespace gpuproof::recorder {

class Collector {
public:
  /// Makes the journal among the temporary files.
  static llvm::Expected<std::unique_ptr<Collector>> create(bool refusesBinaries);

  Collector(const Collector &) = delete;
  Collector &operator=(const Collector &) = delete;
  /// Removes the journal.
  ~Collector();

  const std::filesystem::path &folder() const { return path; }
  bool isLayerLoaded() const { return status().isLayerLoaded; }

  /// Takes in a segment that is closed and deletes it, so that a long run needs little room.
  /// Returns whether there was one.
  bool collectSome();

  /// Takes in the rest.
  recording::Recording finish();

private:
  explicit Collector(std::filesystem::path path) : path(std::move(path)) {}

  recording::journal::Status &status() const;
  void noticeSegments();
  void collect(uint32_t number);
  void addEntries(llvm::StringRef entries);
  template <typename Item> std::optional<Item> load(const std::string &name) const;
  std::vector<recording::Gap> findGaps() const;

  std::filesystem::path path;
  llvm::sys::fs::mapped_file_region statusFile;
  uint32_t segmentsNoticed = 0;
  std::vector<uint32_t> pending;
  std::map<recording::journal::Key, LaunchSet> kernels;
  bool isStillRunning = false;
};

} // namespace gpuproof::recorder
