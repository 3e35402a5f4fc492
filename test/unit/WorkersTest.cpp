// Whatever a task does ends that task alone.
#include "engine/Workers.h"
#include "test/unit/Catch.h"

#include <csignal>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gpuproof::engine {
namespace {

using namespace std::chrono_literals;
using Work = std::function<std::string()>;

constexpr WorkerLimits Ample{60s, uint64_t{4} << 30};

std::string sleepForever() {
  while (true)
    pause();
}

/// Runs `work` beside a task that has to finish all the same.
Outcome outcomeOf(const Work &work, WorkerLimits limits = Ample) {
  Outcome outcome;
  Outcome neighbour;
  Workers workers(GENERATE(1, 2));
  workers.add({work, limits, [&](Outcome given) { outcome = std::move(given); }});
  workers.add({[] { return "fine"; }, Ample, [&](Outcome given) { neighbour = std::move(given); }});
  workers.run();
  CHECK(std::get<std::string>(neighbour) == "fine");
  return outcome;
}

Failure::Cause causeOf(const Work &work, WorkerLimits limits = Ample) {
  return std::get<Failure>(outcomeOf(work, limits)).cause;
}

size_t recurse(size_t depth) {
  std::array<volatile char, 1 << 14> frame{};
  return depth == 0 ? 0 : recurse(depth - 1) + frame[depth % frame.size()];
}

TEST_CASE("an answer of any size arrives whole") {
  const std::string large(3'000'000, '\0');
  CHECK(std::get<std::string>(outcomeOf([&] { return large + "end"; })) == large + "end");
}

TEST_CASE("a crash is reported") {
  SECTION("signal") {
    Outcome outcome = outcomeOf([] { return std::to_string(std::raise(SIGSEGV)); });
    CHECK(std::get<Failure>(outcome).detail == "Segmentation fault");
  }
  SECTION("exception") {
    CHECK(causeOf([]() -> std::string { throw std::bad_alloc(); }) == Failure::Cause::Crashed);
  }
  SECTION("exit") {
    CHECK(causeOf([]() -> std::string { std::_Exit(0); }) == Failure::Cause::Crashed);
  }
  SECTION("stack overflow") {
    CHECK(causeOf([] { return std::to_string(recurse(SIZE_MAX)); }) == Failure::Cause::Crashed);
  }
}

TEST_CASE("a task that spins, sleeps or grows is ended") {
  auto spin = []() -> std::string {
    while (true)
      std::ignore = std::clock();
  };
  auto grow = [] {
    // A plain allocation that is never read may be optimised away.
    const void *ballast = mmap(nullptr, size_t{600} << 20, PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return ballast == MAP_FAILED ? "" : sleepForever();
  };
  SECTION("spin") { CHECK(causeOf(spin, {0.1s, Ample.memoryBytes}) == Failure::Cause::OutOfTime); }
  SECTION("sleep") {
    CHECK(causeOf(sleepForever, {0.1s, Ample.memoryBytes}) == Failure::Cause::OutOfTime);
  }
  SECTION("grow") { CHECK(causeOf(grow, {60s, 400 << 20}) == Failure::Cause::OutOfMemory); }
}

TEST_CASE("a request to stop leaves no process") {
  std::stop_source stopper;
  Workers workers(2);
  workers.add({sleepForever, Ample, [](const Outcome &) { FAIL("it was not to finish"); }});
  workers.add({[] { return ""; }, Ample, [&](const Outcome &) { stopper.request_stop(); }});
  workers.run(stopper.get_token());
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}

TEST_CASE("workers do not outlive a run that is killed") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const pid_t run = fork();
  if (run == 0) {
    Workers workers(1);
    workers.add({[&] { return write(ends[1], "!", 1) == 1 ? sleepForever() : ""; }, Ample, {}});
    workers.run();
  }
  close(ends[1]);
  char byte = 0;
  CHECK(read(ends[0], &byte, 1) == 1);
  kill(run, SIGKILL);
  waitpid(run, nullptr, 0);
  // The pipe ends only when the worker, which holds it open, is gone.
  CHECK(read(ends[0], &byte, 1) == 0);
  close(ends[0]);
}

} // namespace
} // namespace gpuproof::engine
