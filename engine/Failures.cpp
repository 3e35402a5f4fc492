#include "engine/Failures.h"

#include "frontend/Language.h"
#include "report/messages/Findings.h"

namespace gpuproof::engine {
namespace {

result::Finding findingOf(const Position &position, const Failure &failure,
                          const WorkerLimits &limits) {
  using enum result::LimitHit::Cause;
  return result::limitFinding(position, failure.cause == Failure::Cause::OutOfTime
                                            ? result::LimitHit{Time}
                                            : result::LimitHit{Memory, limits.memoryBytes >> 20});
}

} // namespace

frontend::Translation failedTranslation(const std::string &path, const Failure &failure,
                                        const WorkerLimits &limits) {
  // Some damage makes the libraries that decode a module spoil their memory beyond recovery.
  if (failure.cause == Failure::Cause::Crashed && frontend::isModuleByName(path))
    return {.errors = {{{path},
                        "the module could not be read (" + failure.detail +
                            "): if it is valid, that is a defect of gpuproof"}}};
  if (failure.cause == Failure::Cause::Crashed)
    return {.errors = {{{path}, "internal error while compiling: " + failure.detail}}};
  return {.errors = {
              {{path},
               report::describe(findingOf({path}, failure, limits)).message + " while compiling",
               {{{path},
                 failure.cause == Failure::Cause::OutOfTime ? "--timeout gives it more time"
                                                            : "--memory gives it more memory"}}}}};
}

Answer failedAnswer(const query::Query &query, const Failure &failure, const WorkerLimits &limits) {
  const ir::Kernel &kernel = *query.kernel;
  const Position &position = kernel.locations[kernel.location].position;
  if (failure.cause == Failure::Cause::Crashed)
    return result::InputError{position, kernel.name, result::InputError::Cause::Crash,
                              failure.detail};
  result::Result result = verify::undecided(query);
  result.findings = {findingOf(position, failure, limits)};
  result.ranOutOfTime = true;
  result.openKinds = {result::Incompleteness::Limit};
  return result;
}

} // namespace gpuproof::engine
