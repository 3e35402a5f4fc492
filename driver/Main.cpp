// What concerns the process as a whole: its streams and its exit.
#include "driver/Driver.h"

#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

using gpuproof::report::ExitStatus;

namespace {

/// Makes whatever is wrong with an output an error of the write, which can be reported. A program
/// that is recorded inherits none of this, since `exec` undoes it.
void prepareStreams() {
  for (const int signal : {SIGPIPE, SIGXFSZ})
    if (std::signal(signal, [](int) {}) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  // The next file to be opened would get the number of a closed stream, and so its output.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

} // namespace

int main(int argc, char **argv) {
  prepareStreams();
  // LLVM would exit with status 1, which here means a bug.
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    llvm::errs() << "gpuproof: " << reason << '\n';
    std::abort();
  });

  llvm::raw_fd_ostream &out = llvm::outs();
  llvm::raw_fd_ostream &errors = llvm::errs();
  bool mayColor = llvm::StringRef(std::getenv("NO_COLOR")).empty();
  out.enable_colors(mayColor && out.has_colors());
  errors.enable_colors(mayColor && errors.has_colors());

  std::vector<std::string> arguments(argv + 1, argv + argc);
  ExitStatus status = gpuproof::driver::run(arguments, out, errors);
  out.flush();
  if (out.has_error())
    errors << "gpuproof: error: cannot write the report: " << out.error().message() << '\n';
  if (out.has_error() || errors.has_error())
    status = ExitStatus::Error;
  // The static destructors of Clang, LLVM and Z3 take time and do nothing that we need.
  std::_Exit(static_cast<int>(status));
}
