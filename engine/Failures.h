// What is reported when a worker had to be ended, or crashed.
#pragma once

#include "engine/Archive.h"
#include "engine/Workers.h"

namespace gpuproof::engine {

frontend::Translation failedTranslation(const std::string &path, const Failure &failure,
                                        const WorkerLimits &limits);

Answer failedAnswer(const query::Query &query, const Failure &failure, const WorkerLimits &limits);

} // namespace gpuproof::engine
