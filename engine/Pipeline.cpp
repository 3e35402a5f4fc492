// Takes source files through the front end and the verifier.
#include "engine/Pipeline.h"

#include "engine/Cache.h"
#include "engine/Placement.h"
#include "engine/Repeats.h"
#include "engine/Workers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::engine {
namespace {

using Seconds = std::chrono::duration<double>;

/// A short --timeout is meant for the proofs, and is not to cut a compilation short.
constexpr Seconds LeastCompileTime{30};
/// The verifier keeps its own limit and reports what it has by then. Its worker is ended only if
/// it fails to.
constexpr Seconds Grace{2};

std::string describeLimit(Failure::Cause cause, const Limits &limits) {
  return cause == Failure::Cause::OutOfTime
             ? "the time limit was reached"
             : llvm::formatv("the memory limit of {0} MB was reached", limits.memoryBytes >> 20)
                   .str();
}

std::string adviceOn(Failure::Cause cause) {
  return cause == Failure::Cause::OutOfTime ? "--timeout gives it more time"
                                            : "--memory gives it more memory";
}

frontend::Translation failedTranslation(const std::string &path, const Failure &failure,
                                        const Limits &limits) {
  if (failure.cause == Failure::Cause::Crashed)
    return {.errors = {{{path}, "internal error while compiling: " + failure.detail}}};
  return {.errors = {{{path},
                      describeLimit(failure.cause, limits) + " while compiling",
                      {{{path}, adviceOn(failure.cause)}}}}};
}

Answer failedAnswer(const ir::Kernel &kernel, const Failure &failure, const Limits &limits) {
  const ir::Position &position = kernel.locations[kernel.location].position;
  if (failure.cause == Failure::Cause::Crashed)
    return verify::InputError{position, "internal error while verifying '" + kernel.name +
                                            "': " + failure.detail};
  verify::Result result{kernel.name, position, verify::Verdict::Unknown};
  result.findings.push_back({verify::Shortfall::Limit,
                             verify::Severity::Warning,
                             describeLimit(failure.cause, limits),
                             {position, ""}});
  result.findings.back().help = adviceOn(failure.cause);
  result.launchedAt = kernel.launches;
  return result;
}

frontend::Translation translate(const Job &job) {
  frontend::Options options = job.settings.frontend;
  options.block = job.settings.verify.block;
  options.grid = job.settings.verify.globalSize ? ir::Shape() : job.settings.verify.grid;
  return frontend::translate(job.path, options);
}

bool isSameKernel(const ir::Kernel &a, const ir::Kernel &b) {
  return a.name == b.name && a.locations[a.location].position == b.locations[b.location].position;
}

bool hasOwnPrecondition(const ir::Kernel &kernel) {
  return llvm::any_of(kernel.values, [](const ir::Instruction &instruction) {
    return instruction.opcode == ir::Opcode::Require && !instruction.has<ir::HostFact>();
  });
}

class Run {
public:
  Run(llvm::ArrayRef<Job> jobs, const Resources &resources, const Observer &observer)
      : resources(resources), observer(observer), workers(resources.workers) {
    if (resources.cacheFolder)
      cache.emplace(*resources.cacheFolder);
    progress.files = jobs.size();
    for (const Job &job : jobs)
      compile(files.emplace_back(job));
  }

  std::vector<report::Report> finish() {
    notify();
    workers.run(observer.stop);
    if (cache)
      cache->prune();
    std::vector<Unit> units;
    for (File &file : files) {
      report::Report report{.errors = std::move(file.errors), .warnings = std::move(file.warnings)};
      for (std::optional<Answer> &answer : file.answers) {
        if (!answer)
          continue;
        if (const auto *error = std::get_if<verify::InputError>(&*answer))
          report.errors.push_back({error->position, error->message});
        else
          report.kernels.push_back(std::get<verify::Result>(std::move(*answer)));
      }
      units.push_back({frontend::canonicalPath(file.job.path), file.job.mayBePart,
                       std::move(file.includedSources), std::move(report)});
    }
    dropParts(units);
    std::vector<report::Report> reports;
    reports.reserve(units.size());
    for (Unit &unit : units)
      reports.push_back(std::move(unit.report));
    dropRepeats(reports);
    return reports;
  }

private:
  struct File {
    explicit File(const Job &job) : job(job) {}

    const Job &job;
    std::vector<frontend::Diagnostic> errors;
    std::vector<frontend::Diagnostic> warnings;
    std::vector<std::string> includedSources;
    /// One for each kernel, and empty until it is verified.
    std::vector<std::optional<Answer>> answers;
  };

  /// A kernel with nothing read of its launches, for when none of those turns out to be possible.
  struct Reserve {
    ir::Kernel kernel;
    File &file;
    size_t possibleLaunches = 0;
  };

  struct Question {
    explicit Question(ir::Kernel given) : kernel(std::move(given)), placement(kernel) {}

    ir::Kernel kernel;
    Placement placement;
    std::optional<Cache::Key> key;
    /// The calls in the host code that it is about.
    std::vector<ir::Position> launches;
    std::shared_ptr<Reserve> reserve;
  };

  void compile(File &file) {
    const Job &job = file.job;
    const Limits limits{std::max(job.settings.verify.timeout, LeastCompileTime),
                        resources.memoryBytes};
    workers.add({[&job] { return pack(translate(job)); }, limits,
                 [this, &file, limits](const Outcome &outcome) {
                   const auto *failure = std::get_if<Failure>(&outcome);
                   take(file, failure != nullptr
                                  ? failedTranslation(file.job.path, *failure, limits)
                                  : unpackTranslation(std::get<std::string>(outcome)));
                 }});
  }

  void take(File &file, frontend::Translation translation) {
    if (observer.onTranslation)
      observer.onTranslation(file.job, translation);
    if (!translation.mentionsKernel && file.job.isFound && !translation.errors.empty()) {
      translation.warnings = {std::exchange(translation.errors, {}).front()};
      translation.warnings[0].message.insert(0, "no kernel was seen in '" + file.job.path + "': ");
    }
    if (translation.mentionsKernel || !file.job.mayLackKernels) {
      file.errors = std::move(translation.errors);
      file.warnings = std::move(translation.warnings);
    }
    file.includedSources = std::move(translation.includedSources);
    file.answers.resize(translation.kernels.size());
    ++progress.filesCompiled;
    progress.kernels += translation.kernels.size();
    notify();
    std::vector<std::shared_ptr<Question>> questions;
    std::vector<std::shared_ptr<Reserve>> reserves;
    reserves.reserve(translation.unlaunched.size());
    for (ir::Kernel &kernel : translation.unlaunched)
      reserves.push_back(std::make_shared<Reserve>(Reserve{std::move(kernel), file}));
    for (ir::Kernel &kernel : translation.kernels) {
      const auto reserve = llvm::find_if(
          reserves, [&](const auto &each) { return isSameKernel(each->kernel, kernel); });
      std::vector<ir::Position> launches = kernel.launches;
      Question &question = *questions.emplace_back(std::make_shared<Question>(std::move(kernel)));
      question.launches = std::move(launches);
      if (reserve != reserves.end()) {
        question.reserve = *reserve;
        ++question.reserve->possibleLaunches;
      }
    }
    for (auto [question, slot] : llvm::zip_equal(questions, file.answers))
      ask(question, file.job.settings.verify, slot);
  }

  /// A launch that contradicts itself or the user's directives is dead code or overridden.
  void dropLaunch(const Question &question, std::optional<Answer> &slot) {
    Reserve *reserve = question.reserve.get();
    if (reserve != nullptr && hasOwnPrecondition(reserve->kernel))
      reserve->file.warnings.push_back(
          {question.launches.front(),
           "this launch does not meet the preconditions of '" + question.kernel.name + "'"});
    if (reserve != nullptr && --reserve->possibleLaunches == 0)
      return ask(std::make_shared<Question>(reserve->kernel), reserve->file.job.settings.verify,
                 slot);
    --progress.kernels;
    notify();
  }

  void ask(const std::shared_ptr<Question> &question, const verify::Options &options,
           std::optional<Answer> &slot) {
    if (cache) {
      question->key = cache->keyOf(pack(question->kernel, options));
      if (std::optional<std::string> stored = cache->find(*question->key)) {
        Answer answer = unpackAnswer(*stored);
        if (auto *result = std::get_if<verify::Result>(&answer))
          result->seconds = 0;
        else if (!question->launches.empty())
          return dropLaunch(*question, slot);
        ++progress.kernelsRecalled;
        return settle(*question, std::move(answer), slot);
      }
    }
    const Limits limits{options.timeout + Grace, resources.memoryBytes};
    auto finish = [this, question, &slot, limits](const Outcome &outcome) {
      if (const auto *failure = std::get_if<Failure>(&outcome))
        return settle(*question, failedAnswer(question->kernel, *failure, limits), slot);
      Answer answer = unpackAnswer(std::get<std::string>(outcome));
      if (cache)
        cache->store(*question->key, std::get<std::string>(outcome));
      if (std::holds_alternative<verify::InputError>(answer) && !question->launches.empty())
        return dropLaunch(*question, slot);
      settle(*question, std::move(answer), slot);
    };
    verifyOnce(question, options, limits, finish);
  }

  /// Several files may pose one question, by way of a header.
  void verifyOnce(const std::shared_ptr<Question> &question, const verify::Options &options,
                  const Limits &limits, std::function<void(const Outcome &)> finish) {
    Inquiry &inquiry =
        inquiries[llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(pack(question->kernel, options)))];
    if (inquiry.outcome)
      return finish(*inquiry.outcome);
    inquiry.waiting.push_back(std::move(finish));
    if (inquiry.waiting.size() > 1)
      return;
    // Kernels go before further files, so that few of them wait in memory.
    workers.addUrgent(
        {[question, &options] { return pack(verify::verify(question->kernel, options)); }, limits,
         [&inquiry](const Outcome &outcome) {
           inquiry.outcome = outcome;
           for (const auto &each : std::exchange(inquiry.waiting, {}))
             each(outcome);
         }});
  }

  void settle(const Question &question, Answer answer, std::optional<Answer> &slot) {
    question.placement.restore(answer);
    if (const auto *result = std::get_if<verify::Result>(&answer); result && observer.onResult)
      observer.onResult(*result);
    slot = std::move(answer);
    ++progress.kernelsVerified;
    notify();
  }

  void notify() const {
    if (observer.onProgress)
      observer.onProgress(progress);
  }

  struct Inquiry {
    std::optional<Outcome> outcome;
    std::vector<std::function<void(const Outcome &)>> waiting;
  };

  const Resources &resources;
  const Observer &observer;
  std::optional<Cache> cache;
  std::deque<File> files;
  std::map<llvm::BLAKE3Result<>, Inquiry> inquiries;
  Progress progress;
  Workers workers;
};

} // namespace

std::vector<report::Report> checkEach(llvm::ArrayRef<Job> jobs, const Resources &resources,
                                      const Observer &observer) {
  return Run(jobs, resources, observer).finish();
}

report::Report join(std::vector<report::Report> reports) {
  report::Report whole;
  for (report::Report &part : reports) {
    llvm::move(part.kernels, std::back_inserter(whole.kernels));
    llvm::append_range(whole.errors, part.errors);
    llvm::append_range(whole.warnings, part.warnings);
  }
  return whole;
}

report::Report check(llvm::ArrayRef<Job> jobs, const Resources &resources,
                     const Observer &observer) {
  return join(checkEach(jobs, resources, observer));
}

} // namespace gpuproof::engine
