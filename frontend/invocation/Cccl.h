// Finds the source of NVIDIA's CUB, Thrust and libcu++, and puts it in place of the built-in
// headers.
#pragma once

#include "frontend/Frontend.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace gpuproof::frontend {

/// Whether the header, named as in an `#include`, is one of those libraries'.
bool isCcclHeader(llvm::StringRef name);

/// The folder of the first copy on the include path, or else of the one that we depend on. Empty if
/// that was not installed.
std::optional<std::string> findCccl(const Options &options);

/// The built-in headers, with all those of the three libraries taken from `folder`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withCccl(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> builtins, std::string folder);

} // namespace gpuproof::frontend
