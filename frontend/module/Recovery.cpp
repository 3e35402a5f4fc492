#include "frontend/module/Recovery.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

#include <iostream>
#include <mutex>
#include <sstream>

namespace gpuproof::frontend {

std::optional<std::string> recoverFromCrash(llvm::function_ref<void()> action) {
  // Handlers and streams are the whole process's.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::ostringstream said;
  std::streambuf *const usual = std::cerr.rdbuf(said.rdbuf());
  const llvm::ScopedFatalErrorHandler handler([](void *, const char *reason, bool) {
    std::cerr << reason;
    std::abort();
  });
  llvm::CrashRecoveryContext::Enable();
  const bool hasReturned = llvm::CrashRecoveryContext().RunSafely(action);
  llvm::CrashRecoveryContext::Disable();
  std::cerr.rdbuf(usual);
  if (hasReturned)
    return std::nullopt;
  return llvm::StringRef(said.view()).split('\n').first.trim().str();
}

} // namespace gpuproof::frontend
