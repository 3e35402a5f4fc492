#include "engine/Workers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpuproof::engine {
namespace {

using Seconds = std::chrono::duration<double>;

/// Clang and the solver recurse over expressions, which generated kernels nest deeply. Only the
/// pages that a task touches cost memory.
constexpr unsigned StackBytes = 256U << 20;

/// How often limits and the request to stop are looked at.
constexpr std::chrono::milliseconds Tick{20};

/// The exit status of a worker that has written all of its answer. Anything may exit with 0.
constexpr int Finished = 42;

/// Cuts a new process loose from what it has inherited and must not use.
void detach(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    std::_Exit(EXIT_FAILURE);
  for (int number = 1; number < NSIG; ++number)
    if (std::signal(number, SIG_DFL) == SIG_IGN)
      std::signal(number, SIG_IGN);
  const rlimit none = {};
  setrlimit(RLIMIT_CORE, &none);
  // These two carry the report, or the editor's protocol.
  const int nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
}

[[noreturn]] void work(const Task &task, int channel) {
  llvm::thread worker(std::make_optional(StackBytes), [&] {
    llvm::raw_fd_ostream(channel, /*shouldClose=*/true) << task.work();
    std::_Exit(Finished);
  });
  worker.join();
  std::abort();
}

Seconds processorTimeOf(pid_t process) {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(process, &clock) == 0)
    clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

uint64_t residentBytesOf(pid_t process) {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

Failure failureOf(int status) {
  return {Failure::Cause::Crashed, WIFSIGNALED(status)
                                       ? strsignal(WTERMSIG(status))
                                       : "exit status " + std::to_string(WEXITSTATUS(status))};
}

} // namespace

Seconds timeOfEndedWorkers() {
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

class Workers::Process {
public:
  explicit Process(Task given) : task(std::move(given)) {
    std::array<int, 2> ends = {-1, -1};
    const pid_t parent = getpid();
    if (pipe2(ends.data(), O_CLOEXEC) == 0)
      id = fork();
    if (id == 0) {
      detach(parent);
      work(task, ends[1]);
    }
    if (id < 0)
      outcome = Failure{Failure::Cause::Crashed, "no process: " + llvm::sys::StrError()};
    channel = ends[0];
    close(ends[1]);
    fcntl(channel, F_SETFL, O_NONBLOCK);
  }

  ~Process() {
    if (id > 0) {
      kill(id, SIGKILL);
      reap(0);
    }
    close(channel);
  }
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;

  /// Takes what the worker has written, and sets `outcome` if it has ended or has to.
  void attend(bool isTick) {
    if (outcome)
      return;
    // A worker that another thread started meanwhile may hold the channel open.
    if (std::optional<int> status = reap(read() ? 0 : WNOHANG)) {
      read();
      outcome =
          *status == W_EXITCODE(Finished, 0) ? Outcome(std::move(answer)) : failureOf(*status);
    } else if (isTick) {
      enforceLimits();
    }
  }

  Task task;
  int channel;
  std::optional<Outcome> outcome;

private:
  /// Whether the channel is at its end.
  bool read() {
    std::array<char, 1 << 16> buffer{};
    ssize_t size = 0;
    while ((size = ::read(channel, buffer.data(), buffer.size())) > 0)
      answer.append(buffer.data(), size);
    return size == 0;
  }

  std::optional<int> reap(int flags) {
    int status = W_EXITCODE(EXIT_FAILURE, 0);
    if (llvm::sys::RetryAfterSignal(-1, waitpid, id, &status, flags) == 0)
      return std::nullopt;
    id = -1;
    return status;
  }

  /// Sleep is counted in ticks, which stop when the user suspends the run.
  void enforceLimits() {
    const Seconds now = processorTimeOf(id);
    asleep = now == std::exchange(used, now) ? asleep + Seconds(Tick) : Seconds();
    if (std::max(used, asleep) > task.limits.time)
      outcome = Failure{Failure::Cause::OutOfTime};
    else if (residentBytesOf(id) > task.limits.memoryBytes)
      outcome = Failure{Failure::Cause::OutOfMemory};
  }

  pid_t id = -1;
  std::string answer;
  Seconds used{};
  Seconds asleep{};
};

Workers::Workers(unsigned count) : count(count) {}
Workers::~Workers() = default;

void Workers::startTasks() {
  for (std::deque<Task> *queue : {&urgent, &waiting})
    for (; running.size() < count && !queue->empty(); queue->pop_front())
      running.emplace_back(std::move(queue->front()));
}

void Workers::run(const std::stop_token &stop) {
  auto nextTick = std::chrono::steady_clock::now() + Tick;
  while (!stop.stop_requested()) {
    startTasks();
    if (running.empty())
      return;
    auto channels = llvm::to_vector(llvm::map_range(
        running, [](const Process &process) { return pollfd{process.channel, POLLIN, 0}; }));
    poll(channels.data(), channels.size(), Tick.count());

    const auto now = std::chrono::steady_clock::now();
    const bool isTick = now >= nextTick;
    if (isTick)
      nextTick = now + Tick;
    running.remove_if([&](Process &process) {
      process.attend(isTick);
      if (process.outcome)
        process.task.finish(std::move(*process.outcome));
      return process.outcome.has_value();
    });
  }
  running.clear();
}

} // namespace gpuproof::engine
