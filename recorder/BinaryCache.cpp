#include "recorder/BinaryCache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <chrono>

namespace gpuproof::recorder {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days BinaryLifetime(30);

/// The encoding may change with any build.
std::string nameOfThisBuild() {
  std::error_code ignored;
  const auto built = fs::last_write_time("/proc/self/exe", ignored).time_since_epoch();
  return GPUPROOF_VERSION "-" + std::to_string(static_cast<uint64_t>(built.count()));
}

/// A folder goes only once it is empty.
void dropOldEntries(const fs::path &folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const bool isOld =
        entry->last_write_time(error) < fs::file_time_type::clock::now() - BinaryLifetime;
    if (entry->is_directory(error) && !entry->is_symlink(error))
      dropOldEntries(*entry);
    if (isOld)
      fs::remove(*entry, error);
  }
}

} // namespace

std::error_code makeBinaryCache(const fs::path &path) {
  std::error_code error;
  if (llvm::SmallString<128> home; llvm::sys::path::cache_directory(home)) {
    const fs::path all = fs::absolute(fs::path(home.c_str()) / "gpuproof/binaries", error);
    const fs::path own = all / nameOfThisBuild();
    dropOldEntries(all);
    fs::create_directories(own, error);
    if (!error && llvm::sys::fs::can_write(own.native())) {
      fs::create_directory_symlink(own, path, error);
      return error;
    }
  }
  fs::create_directory(path, error);
  return error;
}

} // namespace gpuproof::recorder
