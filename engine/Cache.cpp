#include "engine/Cache.h"

#include "support/AtomicFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

namespace gpuproof::engine {
namespace {

constexpr size_t DigestLength = 2 * size_t{LLVM_BLAKE3_OUT_LEN};

std::string digestOf(llvm::StringRef head, llvm::StringRef body) {
  llvm::BLAKE3 hasher;
  hasher.update(head);
  hasher.update(body);
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

/// Two builds of one version may answer differently, so the program's file counts too.
std::string describeBuild() {
  llvm::sys::fs::file_status program;
  std::ignore = llvm::sys::fs::status("/proc/self/exe", program);
  return llvm::formatv("{0} {1} {2}\n", GPUPROOF_VERSION, program.getSize(),
                       program.getLastModificationTime().time_since_epoch().count());
}

} // namespace

Cache::Cache(std::string folder) : folder(std::move(folder)), build(describeBuild()) {}

Cache::Key Cache::keyOf(llvm::StringRef question) const { return {digestOf(build, question)}; }

/// `pruneCache` touches only files with this prefix.
std::string Cache::pathOf(const Key &key) const { return folder + "/llvmcache-" + key.digest; }

/// An entry is a digest of its key and its answer, and then that answer.
std::optional<std::string> Cache::find(const Key &key) const {
  if (!llvm::sys::fs::is_regular_file(pathOf(key)))
    return std::nullopt;
  // A mapped file would end the run with a signal if the disk failed.
  auto entry = llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false,
                                           /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!entry)
    return std::nullopt;
  const llvm::StringRef answer = (*entry)->getBuffer().substr(DigestLength);
  if (!(*entry)->getBuffer().starts_with(digestOf(key.digest, answer)))
    return std::nullopt;
  return answer.str();
}

void Cache::store(const Key &key, llvm::StringRef answer) const {
  if (llvm::sys::fs::create_directories(folder))
    return;
  llvm::consumeError(writeAtomically(pathOf(key), digestOf(key.digest, answer) + answer.str(),
                                     StagedFile::Durability::Expendable));
}

void Cache::prune() const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::hours(24);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeFiles = 100'000;
  llvm::pruneCache(folder, policy);
}

} // namespace gpuproof::engine
