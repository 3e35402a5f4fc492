#include "engine/Settings.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

namespace gpuproof::engine {

Resources defaultResources() {
  Resources resources{.workers = llvm::hardware_concurrency().compute_thread_count()};
  if (llvm::SmallString<128> folder; llvm::sys::path::cache_directory(folder))
    resources.cacheFolder = (folder + "/gpuproof/verdicts").str();
  return resources;
}

} // namespace gpuproof::engine
