#include "frontend/invocation/TorchHeaders.h"

#include "frontend/invocation/BuiltinHeaders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace gpuproof::frontend {
namespace {

namespace vfs = llvm::vfs;

bool isTorchFolder(llvm::StringRef name) {
  return llvm::is_contained({"torch", "ATen", "c10", "THC"}, name);
}

class TorchHeaders final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    const auto found = ProxyFileSystem::status(standInFor(path.str()));
    return found ? vfs::Status::copyWithNewName(*found, path) : found;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    return vfs::File::getWithPath(ProxyFileSystem::openFileForRead(standInFor(path.str())), path);
  }

private:
  std::string standInFor(const std::string &path) {
    llvm::StringRef name = path;
    if (!name.consume_front(builtinPath("cuda/")) || !isTorchFolder(name.split('/').first) ||
        ProxyFileSystem::exists(path))
      return path;
    return builtinPath(llvm::sys::path::has_extension(name) ? "cuda/ATen/ATen.h" : "cuda/ATen");
  }
};

} // namespace

bool isOfInstalledTorch(llvm::StringRef path, vfs::FileSystem &files) {
  namespace paths = llvm::sys::path;
  for (llvm::StringRef folder = paths::parent_path(path); paths::has_parent_path(folder);
       folder = paths::parent_path(folder))
    // The build generates that header, so PyTorch's own source tree has none.
    if (const llvm::StringRef name = paths::filename(folder);
        (isTorchFolder(name) || name == "pybind11") &&
        files.exists(paths::parent_path(folder) + "/ATen/Functions.h"))
      return true;
  return false;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withAllTorchHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> builtins) {
  return llvm::makeIntrusiveRefCnt<TorchHeaders>(std::move(builtins));
}

bool isTorchName(llvm::StringRef name) {
  return llvm::is_contained({"torch", "at", "c10", "caffe2", "pybind11"}, name) ||
         name.starts_with("AT_") || name.starts_with("C10_") || name.starts_with("TORCH_");
}

} // namespace gpuproof::frontend
