#include "frontend/invocation/Cccl.h"

#include "frontend/invocation/BuiltinHeaders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gpuproof::frontend {
namespace {

namespace vfs = llvm::vfs;

class CcclHeaders final : public vfs::ProxyFileSystem {
public:
  CcclHeaders(llvm::IntrusiveRefCntPtr<vfs::FileSystem> builtins, std::string folder)
      : ProxyFileSystem(std::move(builtins)), folder(std::move(folder)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    const std::optional<std::string> real = placeOnDisk(path);
    const auto found = real ? disk->status(*real) : ProxyFileSystem::status(path);
    return found ? vfs::Status::copyWithNewName(*found, path) : found;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    const std::optional<std::string> real = placeOnDisk(path);
    return real ? vfs::File::getWithPath(disk->openFileForRead(*real), path)
                : ProxyFileSystem::openFileForRead(path);
  }

private:
  std::optional<std::string> placeOnDisk(const llvm::Twine &path) const {
    llvm::SmallString<128> plain(path.str());
    llvm::sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
    llvm::StringRef name = plain;
    if (!name.consume_front(builtinPath("cuda/")) || !isCcclHeader(name))
      return std::nullopt;
    return (folder + "/" + name).str();
  }

  std::string folder;
  llvm::IntrusiveRefCntPtr<vfs::FileSystem> disk = vfs::getRealFileSystem();
};

} // namespace

bool isCcclHeader(llvm::StringRef name) {
  return llvm::is_contained({"cub", "cuda", "nv", "thrust"}, name.split('/').first);
}

std::optional<std::string> findCccl(const Options &options) {
  std::vector<std::string> folders;
  for (llvm::StringRef argument : options.compilerArguments) {
    argument.consume_front("-I") || argument.consume_front("-isystem");
    folders.push_back(argument.str());
  }
  // An archive has it beside Clang's headers, and a conda environment among all its others.
  folders.push_back(clangResourceFolder() + "../../cccl");
  folders.push_back(clangResourceFolder() + "../../../include");
  const auto found = llvm::find_if(folders, [](const std::string &folder) {
    return llvm::sys::fs::exists(folder + "/cuda/std/version") &&
           llvm::sys::fs::exists(folder + "/cub/cub.cuh");
  });
  return found != folders.end() ? std::optional(*found) : std::nullopt;
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
withCccl(llvm::IntrusiveRefCntPtr<vfs::FileSystem> builtins, std::string folder) {
  return llvm::makeIntrusiveRefCnt<CcclHeaders>(std::move(builtins), std::move(folder));
}

} // namespace gpuproof::frontend
