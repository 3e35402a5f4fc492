// Looks for races on the last slot of a list whose slots a counter hands out, as in
// `list[min(atomicAdd(count, 1), room - 1)] = item`. They show only once the counter is at its
// limit, which no small model of the prover's brings about.
#pragma once

#include "verify/witness/WitnessSearch.h"

namespace gpuproof::verify {

/// A store that goes to another place once a counter has passed a limit.
struct ClampedStore {
  const prover::Event *store;
  /// The fetch-add, and its result as the store has it.
  const prover::Event *add;
  smt::Term fetched;
  /// Compares that with the limit.
  smt::Term test;
  /// Whether all blocks share the counter's memory.
  bool isGlobal;
};

/// Those with a counter in global memory come first.
std::vector<ClampedStore> findClampedStores(const ir::Kernel &kernel, const prover::Trace &trace);

/// Runs a launch that has enough items to fill the list, if one is allowed. Where the counter's
/// contents at launch are open, it starts near its limit. Gives the first wanted fault.
std::optional<Evidence> fillCounter(const ir::Kernel &kernel, prover::ObligationBuilder &builder,
                                    const ClampedStore &clamp, interpreter::Options options);

} // namespace gpuproof::verify
