#include "recorder/Process.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/Error.h>

#include <array>
#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpuproof::recorder {
namespace {

constexpr timespec Pause = {.tv_nsec = 100'000'000};

/// All but those of job control, which stop and continue both processes as they are.
sigset_t awaitedSignals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT})
    sigdelset(&signals, signal);
  return signals;
}

/// The terminal signals the program itself, save that a hang-up goes only to the leader of the
/// session. So does a program that signals its own group.
bool isToForward(const siginfo_t &info, pid_t program) {
  if (info.si_code == SI_KERNEL)
    return info.si_signo == SIGHUP && getsid(0) == getpid();
  return info.si_code <= SI_USER && info.si_pid != program;
}

/// Returns only if it fails.
void execute(const std::vector<std::string> &command, const Environment &environment) {
  for (const auto &[name, value] : environment)
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string &argument : command)
    arguments.push_back(const_cast<char *>(argument.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
}

llvm::ErrorOr<pid_t> start(const std::vector<std::string> &command, const Environment &environment,
                           const sigset_t &awaited) {
  std::array<int, 2> failure = {};
  if (pipe2(failure.data(), O_CLOEXEC) != 0)
    return llvm::errnoAsErrorCode();
  sigset_t oldMask;
  sigprocmask(SIG_BLOCK, &awaited, &oldMask);
  // While it is ignored, no status can be waited for.
  const auto oldHandler = std::signal(SIGCHLD, SIG_DFL);
  const pid_t program = fork();
  if (program == 0) {
    // The one signal that cannot be passed on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, oldHandler);
    sigprocmask(SIG_SETMASK, &oldMask, nullptr);
    execute(command, environment);
    const int error = errno;
    std::ignore = write(failure[1], &error, sizeof(error));
    _exit(EXIT_FAILURE);
  }
  int error = program < 0 ? errno : 0;
  close(failure[1]);
  if (llvm::sys::RetryAfterSignal(-1, read, failure[0], &error, sizeof(error)) > 0)
    waitpid(program, nullptr, 0);
  close(failure[0]);
  if (error != 0)
    return std::error_code(error, std::generic_category());
  return program;
}

} // namespace

llvm::ErrorOr<Termination> runProgram(const std::vector<std::string> &command,
                                      const Environment &environment,
                                      llvm::function_ref<bool()> work) {
  const sigset_t awaited = awaitedSignals();
  const llvm::ErrorOr<pid_t> program = start(command, environment, awaited);
  if (!program)
    return program.getError();
  int status = 0;
  while (waitpid(*program, &status, WNOHANG) == 0) {
    const timespec timeout = work() ? timespec() : Pause;
    siginfo_t info;
    if (sigtimedwait(&awaited, &info, &timeout) > 0 && isToForward(info, *program))
      kill(*program, info.si_signo);
  }
  return WIFSIGNALED(status) ? Termination(Killed{WTERMSIG(status)}) : Exited{WEXITSTATUS(status)};
}

int imitate(const Termination &end) {
  if (const auto *exited = std::get_if<Exited>(&end))
    return exited->status;
  const int signal = std::get<Killed>(end).signal;
  // A core dump of ours would replace the program's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  // The first process of a container is immune, and says it as a shell does.
  return 128 + signal;
}

} // namespace gpuproof::recorder
