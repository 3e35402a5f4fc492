#include "driver/ProgressLine.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::driver {

void ProgressLine::show(const engine::Progress &progress) {
  print(llvm::formatv("{0}/{1} files, {2}/{3} kernels", progress.filesCompiled, progress.files,
                      progress.kernelsVerified, progress.kernels)
            .str());
}

void ProgressLine::print(llvm::StringRef text) {
  constexpr const char *ClearLine = "\r\033[K";
  if (isShown)
    (out << ClearLine + text.str()).flush();
}

} // namespace gpuproof::driver
