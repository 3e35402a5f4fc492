#include "interpreter/sync/AsyncCopies.h"

#include "interpreter/machine/DistributedShared.h"
#include "interpreter/sync/Mbarriers.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using ir::Completion;
using CopyOperands = ir::op::AsyncCopy<Value>;

std::vector<Thread::GroupedCopy> &groupedCopiesOf(Thread &thread, Completion completion) {
  return thread.groupedCopies[static_cast<size_t>(completion)];
}

/// Empty if the operand is no pointer to an object.
std::optional<ir::Space> spaceOf(const Machine &machine, Value pointer) {
  const Address own = ownAddressOf(machine, pointer.bits);
  if (pointer.unknown || !machine.pointsToObject(own))
    return std::nullopt;
  return machine.program.spaces[objectOf(own)];
}

bool goesWrongWay(const Machine &machine, ir::AsyncCopyKind kind, CopyOperands copy) {
  return kind.instruction != ir::CopyInstruction::Library &&
         llvm::any_of(std::array{false, true}, [&](bool isSource) {
           const auto space = spaceOf(machine, isSource ? copy.source() : copy.destination());
           return space && (isSource ? copy.sourceBytes() : copy.bytes()).bits != 0 &&
                  (space == ir::Space::Private ||
                   !kind.allows(isSource, space == ir::Space::Shared));
         });
}

bool mustEndWithBlock(const Machine &machine, ir::AsyncCopyKind kind, CopyOperands copy) {
  return copy.bytes().bits != 0 && llvm::any_of(std::array{false, true}, [&](bool isSource) {
           return kind.mustEndWithBlock(isSource) &&
                  spaceOf(machine, isSource ? copy.source() : copy.destination()) ==
                      ir::Space::Shared;
         });
}

bool moveBytes(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id, CopyId flight) {
  Thread &thread = *callers.front();
  const auto operands = machine.operandsOf(thread, id);
  const CopyOperands copy(machine.kernel[id], operands);
  const uint64_t bytes = copy.bytes().bits;
  const uint64_t sourceBytes = std::min(bytes, copy.sourceBytes().bits);
  const auto find = [&](Value pointer, uint64_t size, const EventId &eventId) {
    return size == 0 ? Pointer{} : resolve(machine, thread, eventId, pointer, size);
  };
  const std::optional<Pointer> from = find(copy.source(), sourceBytes, thread.eventId(id));
  const std::optional<Pointer> to =
      from ? find(copy.destination(), bytes, thread.eventId(id, true)) : std::nullopt;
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
      data = machine.read(thread, {thread.eventId(id),
                                   *from + done,
                                   {sizeUpTo(sourceBytes)},
                                   AccessKind::Copy,
                                   flight,
                                   callers});
    data.size = sizeUpTo(bytes);
    machine.write(thread,
                  {thread.eventId(id, true), *to + done, data, AccessKind::Copy, flight, callers});
    machine.spend(1);
  }
  return true;
}

} // namespace

bool startAsyncCopy(Machine &machine, llvm::ArrayRef<Thread *> callers, ir::ValueId id) {
  Thread &starter = *callers.front();
  const auto kind = machine.kernel[id].as<ir::AsyncCopyKind>();
  const auto operands = machine.operandsOf(starter, id);
  const CopyOperands copy(machine.kernel[id], operands);
  if (goesWrongWay(machine, kind, copy)) {
    machine.reportMisuse(AsyncMisuse::Cause::WrongDirection, starter.eventId(id));
    starter.state = Thread::State::Stopped;
    return false;
  }
  const bool needsBlock = mustEndWithBlock(machine, kind, copy);
  const Completion completion = kind.completion;
  const CopyId flight =
      machine.order.issueCopy(completion == Completion::Phase ? 1 : callers.size());
  if (!moveBytes(machine, callers, id, flight))
    return false;
  if (completion == Completion::Phase) {
    if (needsBlock) {
      std::erase_if(starter.phasedCopies,
                    [&](const PendingCopy &old) { return old.call.instruction == id; });
      starter.phasedCopies.push_back({flight, starter.eventId(id, true)});
    }
    return completeTx(machine, callers, id, flight);
  }

  for (const auto [place, caller] : llvm::enumerate(callers)) {
    const ir::ValueId call = place == 0 ? id : machine.operationAt(*caller).instruction;
    const Thread::GroupedCopy open = {
        static_cast<int64_t>(
            CopyOperands(machine.kernel[call], machine.operandsOf(*caller, call)).token().bits),
        static_cast<CopyId>(flight + place),
        needsBlock ? std::optional(caller->eventId(call)) : std::nullopt};
    groupedCopiesOf(*caller, completion).push_back(open);
    if (completion == Completion::BulkGroup)
      groupedCopiesOf(*caller, Completion::BulkGroupSource).push_back(open);
  }
  return true;
}

void waitGroup(Machine &machine, Thread &thread, Completion completion, int64_t group) {
  if (completion == Completion::BulkGroup)
    waitGroup(machine, thread, Completion::BulkGroupSource, group);
  std::vector<Thread::GroupedCopy> &open = groupedCopiesOf(thread, completion);
  const auto newer = llvm::find_if(open, [&](const auto &each) { return each.group >= group; });
  for (const Thread::GroupedCopy &copy : llvm::make_range(open.begin(), newer))
    if (completion == Completion::BulkGroupSource)
      machine.order.endReads(copy.flight, machine.order.epochOf(thread));
    else
      machine.order.completeCopy(copy.flight, machine.order.epochOf(thread));
  open.erase(open.begin(), newer);
}

void reportUnfinishedAsyncCopies(Machine &machine, const Block &block) {
  for (const Thread &thread : block.threads) {
    // A bulk group needs shared memory only as its source.
    for (const Completion completion : {Completion::Group, Completion::BulkGroupSource})
      for (const Thread::GroupedCopy &open : thread.groupedCopies[static_cast<size_t>(completion)])
        if (open.call)
          machine.reportMisuse(AsyncMisuse::Cause::OutlastsBlock, *open.call);
    for (const PendingCopy &copy : thread.phasedCopies)
      if (llvm::none_of(block.threads, [&](const Thread &waiter) {
            return machine.order.hasEndedFor({.eventId = copy.call, .when = copy.flight}, waiter,
                                             SharedChannel);
          }))
        machine.reportMisuse(AsyncMisuse::Cause::OutlastsBlock, copy.call);
  }
}

} // namespace gpuproof::interpreter
