// Pointers into the shared memory of the other blocks of a cluster.
//
// The windows of addresses that follow the kernel's objects repeat those objects for each rank.
#pragma once

#include "interpreter/machine/Machine.h"

namespace gpuproof::interpreter {

/// Executes a `MapSharedRank`, and returns whether the thread has got past it.
bool mapSharedRank(Machine &machine, Thread &thread, const Operation &operation);
/// The same place in the thread's own block.
Address ownAddressOf(const Machine &machine, Address address);

/// What an access of these bytes goes to. Checks that a peer is there. If nothing, the thread has
/// been stopped.
std::optional<Pointer> resolve(Machine &machine, Thread &thread, const EventId &access,
                               Value address, uint64_t size);
/// Reports the accesses of peers that a block did not wait for before it exited.
void reportLateRemoteAccesses(Machine &machine, const Block &block);

} // namespace gpuproof::interpreter
