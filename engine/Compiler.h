// Runs the front end in a worker.
#pragma once

#include "engine/Settings.h"
#include "engine/Workers.h"

namespace gpuproof::engine {

/// A worker that fails gives a translation with an error. `job` must outlive the task.
void addCompilation(Workers &workers, const Job &job, const Resources &resources,
                    std::function<void(frontend::Translation)> finish);

/// Moves the kernels and their launches out of the translation, into one set of queries for each.
std::vector<query::QuerySet> takeQueries(frontend::Translation &translation,
                                         const Settings &settings);

} // namespace gpuproof::engine
