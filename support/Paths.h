// Tells when two paths name the same file.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gpuproof {

/// Absolute, and with symbolic links followed. The file need not exist.
inline std::string canonicalPath(const std::string &path) {
  std::error_code error;
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : resolved.string();
}

/// `canonicalPath`, which asks the file system only once about each path.
class CanonicalPaths {
public:
  const std::string &operator()(const std::string &path) {
    const auto [entry, isNew] = known.try_emplace(path);
    if (isNew)
      entry->second = canonicalPath(path);
    return entry->second;
  }

private:
  std::map<std::string, std::string> known;
};

} // namespace gpuproof
