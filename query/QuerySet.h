// Decides which queries give a kernel its verdicts, from what is known of its launches.
#pragma once

#include "query/Query.h"
#include "support/Diagnostic.h"

namespace gpuproof::query {

/// One way in which a program launches a kernel.
struct LaunchSpec {
  /// The user's sizes hold where it has none. It has no sites if the user asks about other sizes
  /// than the host's.
  Launch launch;
  std::vector<Assumption> assumptions = {};
  /// Real launches among those that it allows, to be verified if it is not proved.
  std::vector<LaunchSpec> samples = {};
};

struct KnownLaunches {
  std::vector<LaunchSpec> specs;
  /// Whether the kernel is also launched in a way that none of those covers.
  bool hasOthers = false;
  /// Whether the file only declares the kernel, and its launches count for another's definition.
  bool areOfOtherDefinition = false;

  bool empty() const { return specs.empty() && !hasOthers; }
  /// Whether the kernel needs no verdict for any launch.
  bool areComplete() const { return !specs.empty() && !hasOthers; }
};

class QuerySet {
public:
  /// `anyLaunch` is from `makeQuery`.
  QuerySet(Query anyLaunch, KnownLaunches launches);

  const ir::Kernel &kernel() const { return *anyLaunch.kernel; }
  const KnownLaunches &launches() const { return known; }

  /// One for each known launch, and then one for any launch unless those are complete.
  std::vector<Query> queries() const;
  size_t size() const { return known.specs.size() + (known.areComplete() ? 0 : 1); }

  /// Those of the samples of query `index`.
  std::vector<Query> samplesOf(size_t index) const;

  /// Whether a single query is about the launch at `site`.
  bool isOnlyCaseAt(const Position &site) const;

  struct Retraction {
    std::optional<Diagnostic> warning;
    /// To be verified in its place.
    std::optional<Query> replacement;
  };
  /// Takes back the query about the launch at `site`, which nothing satisfies: it is dead code, or
  /// the user's directives contradict it. A kernel never ends up with no verdict in this way.
  Retraction retract(const Position &site);

private:
  Query anyLaunch;
  KnownLaunches known;
  size_t retracted = 0;
};

} // namespace gpuproof::query
