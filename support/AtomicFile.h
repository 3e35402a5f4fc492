// Replaces a file so that readers see its old text or its new one, whatever fails.
#pragma once

#include <llvm/Support/Error.h>

#include <filesystem>

namespace gpuproof {

/// The new text of a file, written beside it. It is removed unless it is committed.
///
/// LLVM's temporary files will not do: they replace each `%` of a path, folders included, and where
/// renaming fails they copy over the target.
class StagedFile {
public:
  enum class Durability : uint8_t {
    /// The text is on the disk before it takes the old one's place.
    SurvivesCrash,
    /// For what can be made again.
    Expendable,
  };

  /// Symbolic links are followed. A file that exists passes on its permissions, and as far as this
  /// user may its owner and extended attributes.
  static llvm::Expected<StagedFile> create(const std::filesystem::path &path, llvm::StringRef text,
                                           Durability durability = Durability::SurvivesCrash);

  StagedFile(StagedFile &&other) noexcept
      : target(std::move(other.target)), temporary(std::exchange(other.temporary, {})) {}
  StagedFile &operator=(StagedFile &&) = delete;
  ~StagedFile();

  llvm::Error commit();

private:
  explicit StagedFile(std::filesystem::path target) : target(std::move(target)) {}

  std::filesystem::path target;
  /// Empty unless it exists and is ours.
  std::filesystem::path temporary;
};

/// Stages the text and commits it.
llvm::Error
writeAtomically(const std::filesystem::path &path, llvm::StringRef text,
                StagedFile::Durability durability = StagedFile::Durability::SurvivesCrash);

/// Keeps other runs of gpuproof from replacing the files of a folder between a read and a write. A
/// lock on the file would go with the file, and a lock file would stay behind.
class FolderLock {
public:
  /// Waits for its turn.
  static llvm::Expected<FolderLock> acquire(const std::filesystem::path &folder);

  FolderLock(FolderLock &&other) noexcept : descriptor(std::exchange(other.descriptor, -1)) {}
  FolderLock &operator=(FolderLock &&) = delete;
  ~FolderLock();

private:
  explicit FolderLock(int descriptor) : descriptor(descriptor) {}

  int descriptor;
};

} // namespace gpuproof
