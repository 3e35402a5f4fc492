// Takes source files through the front end and the verifier.
#pragma once

#include "engine/Settings.h"
#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>

#include <functional>
#include <stop_token>

namespace gpuproof::engine {

struct Progress {
  size_t filesCompiled = 0;
  size_t files = 0;
  size_t kernelsVerified = 0;
  /// Those of them that the cache answered.
  size_t kernelsRecalled = 0;
  /// Those found so far.
  size_t kernels = 0;
};

/// The functions, which may be empty, are called on the thread that called `check`.
struct Observer {
  std::function<void(const Progress &)> onProgress = {};
  /// Each verdict as it arrives, in no fixed order.
  std::function<void(const verify::Result &)> onResult = {};
  /// What the front end made of a job.
  std::function<void(const Job &, const frontend::Translation &)> onTranslation = {};
  /// A request to stop ends the work at once, and leaves the report incomplete.
  std::stop_token stop = {};
};

/// A file with no kernel is no error here. Safe to call from several threads at once.
report::Report check(llvm::ArrayRef<Job> jobs, const Resources &resources,
                     const Observer &observer = {});

/// As `check`, with a report for each job. What several have in common is in the first.
std::vector<report::Report> checkEach(llvm::ArrayRef<Job> jobs, const Resources &resources,
                                      const Observer &observer = {});

/// The kernels, errors and warnings of all.
report::Report join(std::vector<report::Report> reports);

} // namespace gpuproof::engine
