#include "engine/Compiler.h"

#include "engine/Archive.h"
#include "engine/Failures.h"

namespace gpuproof::engine {
namespace {

/// A short --timeout is meant for the proofs, and is not to cut a compilation short.
constexpr std::chrono::duration<double> LeastCompileTime{120};

frontend::Translation translateJob(const Job &job) {
  frontend::Options options = job.settings.frontend;
  if (job.role == Job::Role::Host)
    return frontend::translateHostFile(job.path, options);
  const std::optional<RecordedBuild> &build = job.settings.recorded;
  if (build)
    options.unsavedFiles.insert(build->files.begin(), build->files.end());
  frontend::Translation translation = frontend::translate(job.path, options);
  if (build)
    applyLaunches(*build, options, translation);
  return translation;
}

} // namespace

void addCompilation(Workers &workers, const Job &job, const Resources &resources,
                    std::function<void(frontend::Translation)> finish) {
  const WorkerLimits limits{std::max(job.settings.verify.timeout, LeastCompileTime),
                            resources.memoryBytes};
  workers.add({[&job] { return pack(translateJob(job)); }, limits,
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
