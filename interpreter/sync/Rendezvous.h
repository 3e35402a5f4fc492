// What all rendezvous have in common, whatever the size of the group.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// What came of looking for threads that can go on. Of two, the later one counts.
enum class Progress : uint8_t { None, Made, Failed };

inline Progress &operator|=(Progress &all, Progress part) { return all = std::max(all, part); }

/// Whether an exit counts as arriving where the thread waits, although it is a fault in general.
bool forgivesExits(const Machine &machine, const Thread &arrived);
/// Whether `gone`, which has exited, returned before the barrier at which `arrived` waits, so that
/// it is neither waited for nor ordered.
bool hasReturnedBefore(Machine &machine, const Thread &arrived, const Thread &gone);
/// Whether `gone` has done something beyond the call at which `arrived` waits.
bool wentPast(const Machine &machine, const Thread &arrived, const Thread &gone);
/// Of two threads that wait at the same kind of call.
bool haveOtherArguments(const Machine &machine, const Thread &a, const Thread &b);
/// `other` is waiting or parked, or else has exited.
Divergence describeDivergence(Machine &machine, Divergence::Cause cause, const Thread &arrived,
                              const Thread &other);
void reportDivergence(Machine &machine, const Divergence &fault);

inline void reportDivergence(Machine &machine, Divergence::Cause cause, const Thread &arrived,
                             const Thread &other) {
  reportDivergence(machine, describeDivergence(machine, cause, arrived, other));
}

} // namespace gpuproof::interpreter
