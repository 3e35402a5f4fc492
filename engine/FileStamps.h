// Tells when files change on disk, with no watcher.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

namespace gpuproof::engine {

class FileStamps {
public:
  using Time = std::chrono::system_clock::time_point;

  /// For a file, or the lack of one, that was read at some moment after `start`.
  void add(const std::string &path, Time start);
  void addAbsent(const std::string &path) { stamps.try_emplace(path); }
  void merge(FileStamps other);

  /// Whether any file may differ from what was read.
  bool areStale() const;

private:
  struct Stamp {
    uint64_t inode;
    int64_t size;
    /// Of the last change, which unlike that of the last write cannot be set back.
    Time time;
    bool operator==(const Stamp &) const = default;
  };

  static std::optional<Stamp> stampOf(const std::string &path);

  std::map<std::string, std::optional<Stamp>> stamps;
  bool hasChangedMeanwhile = false;
};

} // namespace gpuproof::engine
