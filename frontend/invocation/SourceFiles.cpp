#include "frontend/invocation/SourceFiles.h"

#include "frontend/Frontend.h"
#include "frontend/invocation/TorchHeaders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <cstdio>
#include <filesystem>

namespace gpuproof::frontend {
namespace {

namespace vfs = llvm::vfs;

constexpr uint64_t MaxFileMebibytes = 16;

enum class Refusal : uint8_t { NotRegular = 1, TooLarge };

class RefusalCategory final : public std::error_category {
public:
  const char *name() const noexcept override { return "source file"; }
  std::string message(int refusal) const override {
    if (static_cast<Refusal>(refusal) == Refusal::NotRegular)
      return "it is a pipe or a device, not a regular file";
    return "it is larger than the limit of " + std::to_string(MaxFileMebibytes) + " MiB";
  }
};

std::error_code errorOf(Refusal refusal) {
  static const RefusalCategory category;
  return {static_cast<int>(refusal), category};
}

class SourceFiles final : public vfs::ProxyFileSystem {
public:
  SourceFiles(const std::map<std::string, std::string> &unsaved, std::vector<std::string> *absent)
      : ProxyFileSystem(vfs::getRealFileSystem()), hasUnsaved(!unsaved.empty()), absent(absent) {
    for (const auto &[path, text] : unsaved)
      memory.addFile(canonicalPath(path), 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    if (const auto found = findUnsaved(path))
      return vfs::Status::copyWithNewName(*found, path);
    if (isOfToolkitTemplates(path.str()) || isOfInstalledTorch(path.str(), getUnderlyingFS()))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    auto found = ProxyFileSystem::status(path);
    if (!found && absent != nullptr)
      absent->push_back(path.str());
    return found;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    const auto found = status(path);
    if (!found)
      return found.getError();
    if (found->isOther())
      return errorOf(Refusal::NotRegular);
    if (found->isRegularFile() && found->getSize() > MaxFileMebibytes << 20)
      return errorOf(Refusal::TooLarge);
    if (const auto unsaved = findUnsaved(path))
      return vfs::File::getWithPath(memory.openFileForRead(unsaved->getName()), path);
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  /// Thrust, CUB and libcu++ rest on each other's insides, which the built-in headers replace.
  bool isOfToolkitTemplates(llvm::StringRef path) {
    return llvm::any_of(std::array{"/thrust/", "/cub/", "/cuda/"}, [&](const char *library) {
      const size_t end = path.rfind(library);
      return end != llvm::StringRef::npos &&
             ProxyFileSystem::exists(path.take_front(end) + "/cuda/std/version");
    });
  }

  /// An unsaved file, or a folder that exists only to hold one.
  std::optional<vfs::Status> findUnsaved(const llvm::Twine &path) {
    if (!hasUnsaved)
      return std::nullopt;
    const auto found = memory.status(canonicalPath(path.str()));
    if (!found || (found->isDirectory() && ProxyFileSystem::exists(path)))
      return std::nullopt;
    return *found;
  }

  vfs::InMemoryFileSystem memory;
  bool hasUnsaved;
  std::vector<std::string> *absent;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
makeSourceFiles(const std::map<std::string, std::string> &unsaved,
                std::vector<std::string> *absent) {
  return llvm::makeIntrusiveRefCnt<SourceFiles>(unsaved, absent);
}

std::optional<std::string> whyNotText(llvm::StringRef bytes) {
  if (llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return "the file is in UTF-16 or UTF-32: save it as UTF-8";
  if (bytes.rtrim('\0').contains('\0'))
    return "the file holds null bytes: it is binary, or in UTF-16 and not UTF-8";
  return std::nullopt;
}

llvm::ErrorOr<std::string> readStandardInput() {
  std::string text((MaxFileMebibytes << 20) + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  if (std::ferror(stdin) != 0)
    return llvm::errnoAsErrorCode();
  if (text.size() > MaxFileMebibytes << 20)
    return errorOf(Refusal::TooLarge);
  return text;
}

llvm::ErrorOr<std::string> readSource(const std::string &path, const Options &options) {
  // The buffer of an unsaved file lives only as long as these.
  const auto files = makeSourceFiles(options.unsavedFiles);
  const auto buffer = files->getBufferForFile(path);
  if (!buffer)
    return buffer.getError();
  return (*buffer)->getBuffer().str();
}

} // namespace gpuproof::frontend
