#include "engine/FileStamps.h"

#include <llvm/ADT/STLExtras.h>

#include <sys/stat.h>

namespace gpuproof::engine {

std::optional<FileStamps::Stamp> FileStamps::stampOf(const std::string &path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0)
    return std::nullopt;
  return Stamp{status.st_ino, status.st_size,
               Time(std::chrono::seconds(status.st_ctim.tv_sec) +
                    std::chrono::nanoseconds(status.st_ctim.tv_nsec))};
}

void FileStamps::add(const std::string &path, Time start) {
  const std::optional<Stamp> &stamp = stamps.try_emplace(path, stampOf(path)).first->second;
  // A time to come is that of a file server's clock, and would make the file stale for ever.
  hasChangedMeanwhile |= stamp && start < stamp->time && stamp->time <= Time::clock::now();
}

void FileStamps::merge(FileStamps other) {
  hasChangedMeanwhile |= other.hasChangedMeanwhile;
  stamps.merge(other.stamps);
}

bool FileStamps::areStale() const {
  return hasChangedMeanwhile ||
         llvm::any_of(stamps, [](const auto &each) { return stampOf(each.first) != each.second; });
}

} // namespace gpuproof::engine
