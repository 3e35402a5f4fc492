// Runs tasks in processes of their own, so that no crash, hang or leak outlives its task.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <stop_token>
#include <string>
#include <variant>

namespace gpuproof::engine {

struct WorkerLimits {
  /// Of processor time. A task that sleeps for this long is ended too.
  std::chrono::duration<double> time;
  uint64_t memoryBytes;
};

struct Failure {
  enum class Cause : uint8_t { OutOfTime, OutOfMemory, Crashed };
  Cause cause;
  /// Such as "Segmentation fault".
  std::string detail = {};
};

/// What a task's work returned, or why it did not.
using Outcome = std::variant<std::string, Failure>;

struct Task {
  /// Runs in a copy of this process, so what it changes is lost.
  std::function<std::string()> work;
  WorkerLimits limits;
  /// Runs in this process, and may add tasks.
  std::function<void(Outcome)> finish;
};

/// The processor time of all workers of this process that have ended.
std::chrono::duration<double> timeOfEndedWorkers();

class Workers {
public:
  explicit Workers(unsigned count);
  /// Ends the workers that still run.
  ~Workers();
  Workers(const Workers &) = delete;
  Workers &operator=(const Workers &) = delete;

  void add(Task task) { waiting.push_back(std::move(task)); }
  /// The task goes before all that were given to `add`.
  void addUrgent(Task task) { urgent.push_back(std::move(task)); }

  /// Returns when all tasks are finished, or soon after a request to stop.
  void run(const std::stop_token &stop = {});

private:
  class Process;

  void startTasks();

  unsigned count;
  std::deque<Task> urgent;
  std::deque<Task> waiting;
  std::list<Process> running;
};

} // namespace gpuproof::engine
