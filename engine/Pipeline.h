// Takes source files through the front end and the verifier.
#pragma once

#include "engine/Settings.h"
#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>

#include <functional>
#include <set>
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
  std::function<void(const report::KernelReport &)> onResult = {};
  /// What the front end made of a job, or of a neighbour.
  std::function<void(const Job &, const frontend::Translation &)> onTranslation = {};
  /// A request to stop ends the work at once, and leaves the report incomplete.
  std::stop_token stop = {};
};

/// A source of the project that is no job of this run. What a header's kernel is verified for must
/// not depend on which files a run is given, so these are compiled where they may decide that.
struct Neighbour {
  Job job;
  /// If not, its kernels are verified where they lie in a file that this run was given.
  bool isInOtherShard;
  /// What the front end made of the job, if that is known.
  std::optional<frontend::Translation> translation = {};
};

/// Paths are canonical.
struct NeighbourQuery {
  /// Sought are the sources that may include one of these, or define one of these kernels,
  std::set<std::string> files;
  std::set<std::string> kernels;
  /// and those through which a `main` or another library may come to a launch in one of these,
  std::set<std::string> launchers;
  /// and those that define the function of each name as its file would be linked to it,
  std::set<std::pair<std::string, std::string>> filesAndCallees;
  /// other than these.
  std::set<std::string> compiled;
};

/// May give only some, as it is asked until it gives none.
using NeighbourSearch = std::function<std::vector<Neighbour>(const NeighbourQuery &)>;

/// A file with no kernel is no error here. Safe to call from several threads at once.
report::Report check(llvm::ArrayRef<Job> jobs, const Resources &resources,
                     const Observer &observer = {}, const NeighbourSearch &neighbours = {});

/// As `check`, with a report for each job. What several have in common is in the first.
std::vector<report::Report> checkEach(llvm::ArrayRef<Job> jobs, const Resources &resources,
                                      const Observer &observer = {},
                                      const NeighbourSearch &neighbours = {});

/// What the front end makes of each job, with the launches that their programs make. That of a
/// header which another includes is empty.
std::vector<frontend::Translation> translateAll(llvm::ArrayRef<Job> jobs,
                                                const Resources &resources,
                                                const NeighbourSearch &neighbours = {});

/// The names of the jobs' kernels, with none of them verified.
std::vector<std::string> listKernels(llvm::ArrayRef<Job> jobs, const Resources &resources);

/// The kernels, errors and warnings of all.
report::Report join(std::vector<report::Report> reports);

} // namespace gpuproof::engine
