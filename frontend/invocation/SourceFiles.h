// The user's files, as the compiler sees them.
#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <map>
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace gpuproof::frontend {

/// The disk, with the `unsaved` texts in place of their files under every spelling of their paths.
/// It refuses to open what could take for ever to read: a pipe, a device or a huge file.
/// The paths at which it finds nothing are added to `absent`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
makeSourceFiles(const std::map<std::string, std::string> &unsaved,
                std::vector<std::string> *absent = nullptr);

/// Empty if Clang can read these bytes as source code.
std::optional<std::string> whyNotText(llvm::StringRef bytes);

} // namespace gpuproof::frontend
