// Brings together the lanes of a mask, a tile or a sub-group, and the warps at a named barrier.
#pragma once

#include "interpreter/sync/Rendezvous.h"

namespace gpuproof::interpreter {

inline bool waitsForGroup(const Thread &thread) {
  return thread.state == Thread::State::Waiting && hasMembers(thread.group);
}

/// Passes the rendezvous of these threads for which all have come. After a fault, they are stopped.
Progress releaseGroups(Machine &machine, std::span<Thread> threads);

/// For a block in which nothing can move. Reports a member that a group waits for in vain, unless
/// that member is itself parked, and returns whether there is one.
bool reportMissingMember(Machine &machine, const Block &block);

} // namespace gpuproof::interpreter
