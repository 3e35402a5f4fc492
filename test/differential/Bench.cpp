#include "test/differential/Bench.h"

#include "engine/Workers.h"
#include "test/differential/Mutants.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include <filesystem>
#include <sstream>

namespace gpuproof::differential {
namespace {

/// A new process takes longer to warm up than most kernels take to judge.
constexpr size_t BatchSize = 20;
/// For what the verifier's own limit does not cover.
constexpr std::chrono::seconds Grace{30};
/// Of the limit. A mutant mostly takes longer than its original.
constexpr double SurveyShare = 0.2;

template <typename T> std::string pack(const T &value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return bytes.str();
}

template <typename T> T unpack(const engine::Outcome &outcome) {
  std::istringstream bytes(std::get<std::string>(outcome));
  T value;
  cereal::BinaryInputArchive{bytes}(value);
  return value;
}

Judgement crashOf(const engine::Failure &failure) {
  using enum engine::Failure::Cause;
  return {.failure = Failure::Crash,
          .detail = failure.cause == OutOfTime     ? "it ran far past its time limit"
                    : failure.cause == OutOfMemory ? "it ran out of memory"
                                                   : failure.detail};
}

} // namespace

Bench::Bench(unsigned jobs, double seconds) : jobs(jobs), limit(seconds) {
  llvm::SmallString<64> path;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("differential", path))
    throw std::system_error(error, "cannot make a temporary folder");
  folder = path.str();
}

Bench::~Bench() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

void Bench::judgeAll(size_t count, const std::function<Case(size_t)> &make, const Effort &effort,
                     const Receiver &receive) const {
  const auto work = [&](size_t first, size_t end) {
    const std::string own = folder + "/" + std::to_string(llvm::sys::Process::getProcessId());
    std::filesystem::create_directory(own);
    std::vector<Judgement> judgements;
    for (size_t index = first; index < end; ++index) {
      Case subject = make(index);
      subject.settings.verify.timeout = limit;
      judgements.push_back(judge(subject, effort, own));
    }
    std::filesystem::remove_all(own);
    return pack(judgements);
  };

  engine::Workers workers(jobs);
  std::stop_source stop;
  const auto deliver = [&](size_t index, const Judgement &judgement) {
    if (!stop.stop_requested() && !receive(index, judgement))
      stop.request_stop();
  };
  const auto taskFor = [&](size_t first, size_t end, const auto &finish) {
    return engine::Task{[&, first, end] { return work(first, end); },
                        {limit + Grace, engine::Resources().memoryBytes},
                        finish};
  };
  // The cases of a batch that failed are judged alone. If that shows no crash, the last is blamed.
  const auto split = [&](size_t first, size_t end, const engine::Failure &failure) {
    const auto unexplained = std::make_shared<size_t>(
        failure.cause == engine::Failure::Cause::Crashed ? end - first : SIZE_MAX);
    for (size_t index = first; index < end; ++index)
      workers.addUrgent(taskFor(index, index + 1, [=, &deliver](const engine::Outcome &outcome) {
        if (const auto *own = std::get_if<engine::Failure>(&outcome))
          deliver(index, crashOf(*own));
        else if (--*unexplained == 0)
          deliver(index,
                  crashOf({failure.cause,
                           failure.detail + ", but only in a batch with the cases around it"}));
        else
          deliver(index, unpack<std::vector<Judgement>>(outcome).front());
      }));
  };
  for (size_t first = 0; first < count; first += BatchSize) {
    const size_t end = std::min(first + BatchSize, count);
    workers.add(taskFor(first, end, [&, first, end](const engine::Outcome &outcome) {
      if (const auto *failure = std::get_if<engine::Failure>(&outcome))
        return end - first == 1 ? deliver(first, crashOf(*failure)) : split(first, end, *failure);
      for (size_t index = first; const Judgement &each : unpack<std::vector<Judgement>>(outcome))
        deliver(index++, each);
    }));
  }
  workers.run(stop.get_token());
}

Judgement Bench::judgeOne(const Case &subject, const Effort &effort) const {
  Judgement result;
  judgeAll(
      1, [&](size_t) { return subject; }, effort,
      [&](size_t, const Judgement &judgement) {
        result = judgement;
        return true;
      });
  return result;
}

std::vector<std::set<unsigned>> Bench::survey(llvm::ArrayRef<std::string> paths) const {
  std::vector<std::set<unsigned>> lines(paths.size());
  engine::Workers workers(jobs);
  for (size_t index = 0; index < paths.size(); ++index) {
    const auto work = [&, index] {
      std::optional<Case> subject = readCase(paths[index]);
      if (!subject)
        return pack(std::set<unsigned>());
      subject->settings.verify.timeout = limit * SurveyShare;
      return pack(findProvedLines(paths[index], subject->settings));
    };
    workers.add({work,
                 {limit * SurveyShare + std::chrono::seconds(1), engine::Resources().memoryBytes},
                 [&, index](const engine::Outcome &outcome) {
                   if (std::holds_alternative<std::string>(outcome))
                     lines[index] = unpack<std::set<unsigned>>(outcome);
                 }});
  }
  workers.run();
  return lines;
}

} // namespace gpuproof::differential
