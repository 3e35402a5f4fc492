// The asynchronous copies that CUDA's threads start, and the groups in which they await them.
//
// A transfer moves its data at the call, which is one of the times at which it may. The race
// detector keeps its accesses open until it is completed.
#pragma once

#include "interpreter/Machine.h"

namespace gpuproof::interpreter {

enum TransferOperand : uint8_t {
  TransferDestination,
  TransferSource,
  TransferBytes,
  TransferSourceBytes,
  TransferCompletion,
  TransferMembers,
};

/// Performs the `Transfer` of the first caller, which is `id`. Any others are waiting at a joint
/// one with the same arguments. Returns whether they can go on.
bool startTransfer(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id);
void awaitGroups(Machine &machine, Thread &thread, ir::Completion completion, int64_t group);
/// Of a block that has exited.
void reportUnfinishedTransfers(Machine &machine, const Block &block);

} // namespace gpuproof::interpreter
