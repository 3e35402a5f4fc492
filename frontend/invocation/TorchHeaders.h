// Lets the built-in headers of PyTorch stand for all of its own, which are thousands.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

namespace gpuproof::frontend {

/// Whether the file is a header of an installation of PyTorch, which is not read.
bool isOfInstalledTorch(llvm::StringRef path, llvm::vfs::FileSystem &files);

/// The built-in files, and one at each path below PyTorch's folders that they lack.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withAllTorchHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> builtins);

/// Whether the name is that of a namespace of PyTorch, or starts as its macros do.
bool isTorchName(llvm::StringRef name);

} // namespace gpuproof::frontend
