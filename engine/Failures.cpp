// What is reported when a worker had to be ended, or crashed.
#include "engine/Failures.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::engine {
namespace {

std::string describeLimit(Failure::Cause cause, const WorkerLimits &limits) {
  return cause == Failure::Cause::OutOfTime
             ? "the time limit was reached"
             : llvm::formatv("the memory limit of {0} MB was reached", limits.memoryBytes >> 20)
                   .str();
}

std::string adviceOn(Failure::Cause cause) {
  return cause == Failure::Cause::OutOfTime ? "--timeout gives it more time"
                                            : "--memory gives it more memory";
}

} // namespace

frontend::Translation failedTranslation(const std::string &path, const Failure &failure,
                                        const WorkerLimits &limits) {
  if (failure.cause == Failure::Cause::Crashed)
    return {.errors = {{{path}, "internal error while compiling: " + failure.detail}}};
  return {.errors = {{{path},
                      describeLimit(failure.cause, limits) + " while compiling",
                      {{{path}, adviceOn(failure.cause)}}}}};
}

Answer failedAnswer(const query::Query &query, const Failure &failure, const WorkerLimits &limits) {
  const ir::Kernel &kernel = *query.kernel;
  const Position &position = kernel.locations[kernel.location].position;
  if (failure.cause == Failure::Cause::Crashed)
    return verify::InputError{
        position, "internal error while verifying '" + kernel.name + "': " + failure.detail,
        verify::InputError::Cause::Crash};
  result::Result result = verify::undecided(query);
  result.findings.push_back({result::Shortfall::Limit,
                             result::Severity::Warning,
                             describeLimit(failure.cause, limits),
                             {position, ""}});
  result.findings.back().help = adviceOn(failure.cause);
  result.ranOutOfTime = true;
  result.openKinds = {result::Shortfall::Limit};
  return result;
}

} // namespace gpuproof::engine
