// Where the time for one kernel went.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>

namespace gpuproof {

enum class Limit : uint8_t;

struct Statistics {
  /// Processor time.
  double encodingSeconds = 0;
  double z3Seconds = 0;
  double replaySeconds = 0;

  /// More than one where precision was raised or conditions were tried.
  size_t encodings = 0;
  /// Pairs of accesses that were examined one by one, and those of them that needed Z3.
  size_t pairs = 0;
  size_t pairsForZ3 = 0;
  size_t z3Queries = 0;
  size_t replays = 0;

  /// Z3's resource units, and those of them that settled nothing.
  size_t z3Resources = 0;
  size_t z3ResourcesInVain = 0;
  /// Terms that were built while simplifying questions.
  size_t terms = 0;
  size_t localSearches = 0;
  size_t replaySteps = 0;

  /// The limits that cut some work short.
  std::set<Limit> limitsReached = {};

  /// A measure of the time spent that is the same in every run, roughly in milliseconds.
  size_t work() const {
    return 5 * encodings + pairs / 20 + z3Queries + z3Resources / 700 + terms / 2000 +
           5 * localSearches + replaySteps / 50'000;
  }
};

} // namespace gpuproof
