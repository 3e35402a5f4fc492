// The named barriers and mbarriers of a kernel, and the threads that arrive at each.
#pragma once

#include "prover/obligation/ObligationBuilder.h"

namespace gpuproof::prover {

/// That `event` happens, and uses `barrier`.
Term uses(const Event &event, const CountingBarrier &barrier);

struct KnownBarrier {
  /// The same in all threads.
  CountingBarrier barrier;
  /// The arrivals that end a phase.
  Term expected;
};

/// Barriers that do not overlap, of which each mbarrier surely has its `mbarrier.init`. Others may
/// be in use too.
std::vector<KnownBarrier> findCountingBarriers(const Trace &trace);

struct Membership {
  /// Holds, at least, for each thread that ever arrives. It mentions only the thread's ids.
  Term isMember;
  /// The sum, over those threads, of what one arrival of each counts for.
  Term total;
  /// The ranks of a few members that arrive at different places.
  std::vector<Integer> samples;
};

/// Empty if a thread's arrivals differ in what they count for, or the threads cannot be listed.
std::optional<Membership> findMembers(const Trace &trace, const CountingBarrier &barrier);

} // namespace gpuproof::prover
