#include "engine/Compiler.h"

#include "engine/Archive.h"
#include "engine/Failures.h"

namespace gpuproof::engine {
namespace {

/// A short --timeout is meant for the proofs, and is not to cut a compilation short.
constexpr std::chrono::duration<double> LeastCompileTime{30};

} // namespace

void addCompilation(Workers &workers, const Job &job, const Resources &resources,
                    std::function<void(frontend::Translation)> finish) {
  const WorkerLimits limits{std::max(job.settings.verify.timeout, LeastCompileTime),
                            resources.memoryBytes};
  const auto translate =
      job.role == Job::Role::Host ? frontend::translateHostFile : frontend::translate;
  workers.add({[&job, translate] { return pack(translate(job.path, job.settings.frontend)); },
               limits,
               [&job, limits, finish = std::move(finish)](const Outcome &outcome) {
                 const auto *failure = std::get_if<Failure>(&outcome);
                 finish(failure != nullptr ? failedTranslation(job.path, *failure, limits)
                                           : unpackTranslation(std::get<std::string>(outcome)));
               }});
}

std::vector<query::QuerySet> takeQueries(frontend::Translation &translation,
                                         const Settings &settings) {
  std::vector<query::QuerySet> sets;
  for (auto [kernel, launches] : llvm::zip_equal(translation.kernels, translation.launches))
    sets.emplace_back(makeQuery(std::move(kernel), settings.frontend.launch, settings.checks),
                      std::move(launches));
  translation.kernels.clear();
  translation.launches.clear();
  return sets;
}

} // namespace gpuproof::engine
