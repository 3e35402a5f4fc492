// Keeps translations for as long as the files that they were made from stay the same.
#pragma once

#include "engine/FileStamps.h"
#include "engine/Settings.h"

#include <mutex>

namespace gpuproof::engine {

/// For neighbours, which stay as they are while one file is verified again and again. It tells jobs
/// apart only by what bears on their host code. Safe to use from several threads at once.
class TranslationMemo {
public:
  /// The compilation began after `start`.
  void remember(const Job &job, const frontend::Translation &translation, FileStamps::Time start);
  /// Forgets one that is outdated.
  std::optional<frontend::Translation> recall(const Job &job);

private:
  using Key =
      std::tuple<std::string, std::string, std::vector<std::string>, std::vector<std::string>>;
  using Texts = std::map<std::string, std::string>;

  struct Entry {
    frontend::Translation translation;
    /// The canonical paths of all that was read or looked for.
    std::set<std::string> files;
    /// Those of them that were not read from the disk.
    Texts unsavedFiles;
    FileStamps stamps;
  };

  static Key keyOf(const Job &job);
  static Texts unsavedAmong(const std::set<std::string> &files, const Job &job);

  std::mutex mutex;
  std::map<Key, Entry> entries;
};

} // namespace gpuproof::engine
