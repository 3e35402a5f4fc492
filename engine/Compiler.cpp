// Runs the front end in a worker.
#include "engine/Compiler.h"

#include "engine/Archive.h"
#include "engine/Failures.h"

namespace gpuproof::engine {
namespace {

/// A short --timeout is meant for the proofs, and is not to cut a compilation short.
constexpr std::chrono::duration<double> LeastCompileTime{30};

frontend::Translation translate(const Job &job) {
  frontend::Options options = job.settings.frontend;
  options.block = job.settings.verify.block;
  options.grid = job.settings.verify.globalSize ? ir::Shape() : job.settings.verify.grid;
  return frontend::translate(job.path, options);
}

} // namespace

void addCompilation(Workers &workers, const Job &job, const Resources &resources,
                    std::function<void(frontend::Translation)> finish) {
  const WorkerLimits limits{std::max(job.settings.verify.timeout, LeastCompileTime),
                            resources.memoryBytes};
  workers.add({[&job] { return pack(translate(job)); }, limits,
               [&job, limits, finish = std::move(finish)](const Outcome &outcome) {
                 const auto *failure = std::get_if<Failure>(&outcome);
                 finish(failure != nullptr ? failedTranslation(job.path, *failure, limits)
                                           : unpackTranslation(std::get<std::string>(outcome)));
               }});
}

} // namespace gpuproof::engine
