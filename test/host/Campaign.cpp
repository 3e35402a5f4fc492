#include "test/host/Campaign.h"

#include "engine/Settings.h"
#include "engine/Workers.h"
#include "test/host/Native.h"
#include "test/host/Shrink.h"
#include "test/host/Tally.h"
#include "test/host/generate/Generator.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <sstream>

namespace gpuproof::host_campaign {
namespace {

namespace fs = std::filesystem;
using llvm::formatv;
using llvm::outs;

/// The programs of a batch share the cost of starting the compiler and the linker.
constexpr size_t BatchSize = 50;
constexpr std::chrono::seconds TimeToCompile{120};

using Receiver = std::function<void(size_t index, const Trial &)>;

std::string pack(const Trial &trial) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(trial);
  return bytes.str();
}

Trial trialOf(const engine::Outcome &outcome) {
  if (const auto *failure = std::get_if<engine::Failure>(&outcome)) {
    using enum engine::Failure::Cause;
    return {Failure::Crash, failure->cause == OutOfTime     ? "it ran out of time"
                            : failure->cause == OutOfMemory ? "it ran out of memory"
                                                            : failure->detail};
  }
  std::istringstream bytes(std::get<std::string>(outcome));
  Trial trial;
  cereal::BinaryInputArchive{bytes}(trial);
  return trial;
}

/// Compiles batches, and then tries each of their programs in a worker of its own.
class Bench {
public:
  Bench(const Plan &plan, fs::path folder)
      : plan(plan), folder(std::move(folder)), workers(plan.jobs) {}

  void tryAll(llvm::ArrayRef<Program> programs, const Receiver &receive) {
    for (size_t first = 0; first < programs.size(); first += BatchSize)
      addBatch(programs.drop_front(first).take_front(BatchSize), first, receive);
    workers.run();
  }

  Trial tryOne(const Program &program) {
    Trial result;
    tryAll(program, [&](size_t, const Trial &trial) { result = trial; });
    return result;
  }

private:
  void addBatch(llvm::ArrayRef<Program> batch, size_t first, const Receiver &receive) {
    const fs::path executable = folder / ("batch" + std::to_string(first));
    const auto compile = [=] {
      try {
        compileNative(batch, executable);
        return pack({});
      } catch (const std::runtime_error &error) {
        return pack({Failure::Broken, error.what()});
      }
    };
    const auto finish = [=, this, &receive](const engine::Outcome &outcome) {
      const Trial compilation = trialOf(outcome);
      if (compilation.failure == Failure::None)
        return addTrials(batch, first, executable, receive);
      if (batch.size() == 1)
        return receive(first, compilation);
      const size_t half = batch.size() / 2;
      addBatch(batch.take_front(half), first, receive);
      addBatch(batch.drop_front(half), first + half, receive);
    };
    workers.add({compile, {TimeToCompile, limits.memoryBytes}, finish});
  }

  void addTrials(llvm::ArrayRef<Program> batch, size_t first, const fs::path &executable,
                 const Receiver &receive) {
    for (size_t index = 0; index < batch.size(); ++index)
      workers.addUrgent(
          {[=, this] { return pack(tryProgram(batch[index], executable, index, plan.demand)); },
           limits,
           [=, &receive](const engine::Outcome &outcome) {
             receive(first + index, trialOf(outcome));
           }});
  }

  const Plan &plan;
  fs::path folder;
  engine::Workers workers;
  engine::WorkerLimits limits{std::chrono::duration<double>(plan.seconds),
                              engine::Resources().memoryBytes};
};

void show(Bench &bench, Program program, Trial last, uint64_t seed, bool shrinks) {
  if (shrinks && last.failure != Failure::Broken)
    program = shrink(std::move(program), [&](const Program &candidate) {
      Trial trial = bench.tryOne(candidate);
      const bool fails = trial.failure == last.failure;
      if (fails)
        last = std::move(trial);
      return fails;
    });
  outs() << formatv("\n{0}/* seed {1}: {2}: {3} */\n", print(program), seed, nameOf(last.failure),
                    last.detail);
  outs().flush();
}

} // namespace

bool runCampaign(const Plan &plan) {
  llvm::SmallString<64> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("host-campaign", folder))
    throw std::system_error(error, "cannot make a temporary folder");
  const llvm::scope_exit removal([&] { fs::remove_all(folder.c_str()); });

  std::vector<Program> programs;
  programs.reserve(plan.count);
  for (size_t index = 0; index < plan.count; ++index)
    programs.push_back(generate(plan.seed + index, plan.feature));

  Bench bench(plan, folder.c_str());
  Tally tally;
  std::map<size_t, Trial> failed;
  bench.tryAll(programs, [&](size_t index, const Trial &trial) {
    tally.add(programs[index], trial);
    if (trial.failure != Failure::None)
      failed[index] = trial;
    else if (!plan.isVerbose)
      return;
    outs() << formatv("seed {0}: {1}; {2:f2} s to read, {3:f2} s to judge; {4}\n",
                      plan.seed + index, nameOf(trial.failure), trial.secondsReading,
                      trial.secondsJudging, llvm::join(programs[index].features, ", "));
    outs().flush();
  });
  for (const auto &[index, trial] : failed | std::views::take(plan.shown))
    show(bench, programs[index], trial, plan.seed + index, plan.shrinks);

  outs() << '\n';
  tally.print(outs());
  const bool isEnough = plan.floor == 0 || tally.withExtents() >= plan.floor;
  if (!isEnough)
    outs() << formatv("  FAILURE: fewer than {0:f1}% are read with extents\n", plan.floor);
  return isEnough && !tally.hasFailures();
}

} // namespace gpuproof::host_campaign
