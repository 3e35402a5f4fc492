// Pointers into the shared memory of the other blocks of a cluster.
//
// The windows of addresses that follow the kernel's objects repeat those objects for each rank.
#pragma once

#include "interpreter/Machine.h"

namespace gpuproof::interpreter {

/// Executes a `Peer`, and returns whether the thread has got past it.
bool mapToPeer(Machine &machine, Thread &thread, const Operation &operation);
/// The same place in the thread's own block.
Address withoutPeer(const Machine &machine, Address address);

/// What an access of these bytes goes to. Checks that a peer is there. If nothing, the thread has
/// been stopped.
std::optional<Pointer> resolve(Machine &machine, Thread &thread, const Stamp &access, Value address,
                               uint64_t size);
/// Reports the accesses of peers that a block did not wait for before it exited.
void reportLateVisits(Machine &machine, const Block &block);

} // namespace gpuproof::interpreter
