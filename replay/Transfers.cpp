// The asynchronous copies that CUDA's threads start, and the groups in which they await them.
#include "replay/Transfers.h"

#include "replay/Peers.h"
#include "replay/Phases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::replay {
namespace {

using ir::Completion;

std::vector<Thread::OpenTransfer> &openTransfers(Thread &thread, Completion completion) {
  return thread.transfers[static_cast<size_t>(completion)];
}

bool moveBytes(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id,
               FlightNumber flight) {
  Thread &thread = *callers.front();
  const auto operands = machine.operandsOf(thread, id);
  const uint64_t bytes = operands[TransferBytes].bits;
  const uint64_t sourceBytes = std::min(bytes, operands[TransferSourceBytes].bits);
  const auto find = [&](TransferOperand operand, uint64_t size) {
    const Stamp stamp = thread.stamp(id, operand == TransferDestination);
    return size == 0 ? Pointer{} : resolve(machine, thread, stamp, operands[operand], size);
  };
  const std::optional<Pointer> from = find(TransferSource, sourceBytes);
  const std::optional<Pointer> to = from ? find(TransferDestination, bytes) : std::nullopt;
  if (!to)
    return false;

  for (uint64_t done = 0; done < bytes; done += sizeof(uint64_t)) {
    if (machine.stepsTaken() >= machine.options.steps || machine.log.hasEnded())
      return machine.stop(thread, Obstacle::Cause::OutOfSteps, id);
    const auto sizeUpTo = [&](uint64_t end) {
      return static_cast<unsigned>(std::min<uint64_t>(end - done, sizeof(uint64_t)));
    };
    Chunk data{};
    if (done < sourceBytes)
      data = machine.read(thread, {thread.stamp(id),
                                   *from + done,
                                   {sizeUpTo(sourceBytes)},
                                   AccessKind::Copy,
                                   flight,
                                   callers});
    data.size = sizeUpTo(bytes);
    machine.write(thread,
                  {thread.stamp(id, true), *to + done, data, AccessKind::Copy, flight, callers});
    machine.spend(1);
  }
  return true;
}

} // namespace

bool startTransfer(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id) {
  const Completion completion = machine.kernel[id].as<ir::TransferKind>().completion;
  const FlightNumber flight =
      machine.order.startFlight(completion == Completion::Phase ? 1 : callers.size());
  if (!moveBytes(machine, callers, id, flight))
    return false;
  if (completion == Completion::Phase)
    return reportToPhase(machine, callers, id, flight);

  for (const auto [place, caller] : llvm::enumerate(callers)) {
    const ir::ValueId call = place == 0 ? id : machine.operationAt(*caller).instruction;
    const Thread::OpenTransfer open = {
        static_cast<int64_t>(machine.operandsOf(*caller, call)[TransferCompletion].bits),
        static_cast<FlightNumber>(flight + place)};
    openTransfers(*caller, completion).push_back(open);
    if (completion == Completion::BulkGroup)
      openTransfers(*caller, Completion::BulkGroupSource).push_back(open);
  }
  return true;
}

void awaitGroups(Machine &machine, Thread &thread, Completion completion, int64_t group) {
  std::vector<Thread::OpenTransfer> &open = openTransfers(thread, completion);
  const auto newer = llvm::find_if(open, [&](const auto &each) { return each.group >= group; });
  for (const Thread::OpenTransfer &transfer : llvm::make_range(open.begin(), newer))
    if (completion == Completion::BulkGroupSource)
      machine.order.endReads(transfer.flight, machine.order.momentOf(thread));
    else
      machine.order.endFlight(transfer.flight, machine.order.momentOf(thread));
  open.erase(open.begin(), newer);
}

} // namespace gpuproof::replay
