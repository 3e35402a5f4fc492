// Finds, among things that lie in files, those nearest to another file.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

namespace gpuproof::project {

/// The folders above an absolute path, from the innermost on.
inline llvm::SmallVector<llvm::StringRef> foldersAbove(llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef> folders;
  while (!(path = llvm::sys::path::parent_path(path)).empty())
    folders.push_back(path);
  return folders;
}

template <typename T> class FolderIndex {
public:
  void add(llvm::StringRef path, const T &item) {
    for (const llvm::StringRef folder : foldersAbove(path))
      items[folder].push_back(item);
  }

  /// However deep.
  llvm::ArrayRef<T> below(llvm::StringRef folder) const {
    const auto found = items.find(folder);
    return found != items.end() ? llvm::ArrayRef<T>(found->second) : llvm::ArrayRef<T>();
  }

  /// Those whose folders share the longest prefix with that of `path`.
  llvm::ArrayRef<T> nearestTo(llvm::StringRef path) const {
    for (const llvm::StringRef folder : foldersAbove(path))
      if (const llvm::ArrayRef<T> found = below(folder); !found.empty())
        return found;
    return {};
  }

private:
  llvm::StringMap<std::vector<T>> items;
};

} // namespace gpuproof::project
