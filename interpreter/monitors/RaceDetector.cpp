#include "interpreter/monitors/RaceDetector.h"

#include <bit>

namespace gpuproof::interpreter {
namespace {

/// For one word and instruction, where only parts of a block synchronise.
constexpr unsigned MaxUnorderedRecords = 24;

/// Widens each of four bits to a byte.
uint32_t bitsOfBytes(unsigned mask) {
  return ((mask & 1) | (mask & 2) << 7 | (mask & 4) << 14 | (mask & 8) << 21) * 0xFFU;
}

/// Small for accesses that are likely to be ordered, or excused, together.
uint64_t distance(const Record &a, const Record &b) {
  return uint64_t{a.hasValueOf(b) ? 0U : 1U} << 48 |
         uint64_t{a.eventId.block ^ b.eventId.block} << 16 | (a.eventId.thread ^ b.eventId.thread);
}

void overwrite(Record &old, const Record &record) {
  Record *const next = old.next;
  old = record;
  old.next = next;
}

} // namespace

Epoch RaceDetector::epochOf(const Record &record) const {
  const uint16_t thread = record.eventId.thread;
  return {record.eventId.block,
          static_cast<uint16_t>(options.warpSize ? thread / *options.warpSize : thread),
          record.when};
}

bool RaceDetector::isOpen(const Record &record, const CurrentAccess &current) const {
  const Block &block = *current.thread.home;
  if (record.eventId.block != block.number)
    return false;
  return record.kind == AccessKind::Copy
             ? !order.hasEndedForBlock(record, block, current.channel)
             : !block.isBeforeBarrier(epochOf(record).agent, record.when, current.channel);
}

/// Given that they overlap and that one writes.
bool RaceDetector::conflict(const Record &earlier, const Record &later) const {
  if (std::max(earlier.kind, later.kind) <= AccessKind::DeviceAtomic) {
    const AccessKind narrowest = std::min(earlier.kind, later.kind);
    return narrowest == AccessKind::BlockAtomic ? earlier.eventId.block != later.eventId.block
                                                : narrowest == AccessKind::ClusterAtomic &&
                                                      launch.clusterOf(earlier.eventId.block) !=
                                                          launch.clusterOf(later.eventId.block);
  }
  if (earlier.kind == AccessKind::Copy && later.kind == AccessKind::Copy)
    return earlier.when != later.when;
  const auto isPlainWrite = [](const Record &record) {
    return record.kind == AccessKind::Plain && record.eventId.writes;
  };
  if (options.strict || !isPlainWrite(earlier) || !isPlainWrite(later))
    return true;
  return ((earlier.value ^ later.value) & bitsOfBytes(earlier.known & later.known)) != 0;
}

bool RaceDetector::precedesInLockStep(const EventId &earlier, const EventId &later) {
  if (earlier.instruction == later.instruction)
    return earlier.iteration != later.iteration;
  return !flow.areAlternatives(
      {.block = program.blockOf[earlier.instruction], .iteration = earlier.iteration},
      {.block = program.blockOf[later.instruction], .iteration = later.iteration});
}

bool RaceDetector::precedes(const Record &earlier, const CurrentAccess &current,
                            const Thread &thread) {
  if (earlier.kind == AccessKind::Copy)
    return order.hasEndedFor(earlier, thread, current.channel);
  const Epoch epoch = epochOf(earlier);
  const EventId &later = current.record.eventId;
  // OpenCL does not order a copy even after what its callers did themselves.
  const bool isInProgramOrder = epoch.domain == thread.block && epoch.agent == thread.agent &&
                                (current.record.kind != AccessKind::Copy ||
                                 kernel[later.instruction].opcode != ir::Opcode::WorkGroupCopy);
  return (isInProgramOrder && (earlier.eventId.thread == thread.number ||
                               precedesInLockStep(earlier.eventId, later))) ||
         order.precedes(epoch, thread, current.channel) ||
         precedesByWarpStore(earlier, current.record) ||
         (earlier.kind <= AccessKind::DeviceAtomic && earlier.eventId.writes &&
          order.hasObserved(current.access.pointer, earlier.when, thread, current.channel));
}

bool RaceDetector::precedesByWarpStore(const Record &earlier, const Record &later) const {
  const EventId &a = earlier.eventId;
  const EventId &b = later.eventId;
  const auto isStore = [&](const EventId &eventId) {
    return eventId.writes && kernel[eventId.instruction].is(ir::AccessMode::ByWarp);
  };
  if (a.block != b.block || a.thread / ir::WarpLanes != b.thread / ir::WarpLanes ||
      earlier.kind == AccessKind::Copy || later.kind == AccessKind::Copy)
    return false;
  if (!isStore(a) || !isStore(b))
    return isStore(a) || isStore(b);
  return a.iteration != b.iteration ||
         kernel[a.instruction].location != kernel[b.instruction].location;
}

std::optional<Race::Cause> RaceDetector::findStaleness(const Record &write,
                                                       const CurrentAccess &read) const {
  if (kernel.isNonCoherent(read.record.eventId.instruction))
    return Race::Cause::NonCoherent;
  if (read.channel == ImageChannel && write.eventId.block == read.thread.block &&
      write.eventId.thread == read.thread.number && write.when >= read.thread.lastProxyFence)
    return Race::Cause::NoImageFence;
  return std::nullopt;
}

bool RaceDetector::isBulk(const Record &record) const {
  if (record.kind != AccessKind::Copy)
    return false;
  const auto *kind = std::get_if<ir::AsyncCopyKind>(&kernel[record.eventId.instruction].detail);
  return kind != nullptr && kind->isBulk();
}

bool RaceDetector::precedesProxyFence(const Record &earlier, const Thread &thread) const {
  return earlier.kind == AccessKind::Copy ? order.hasEndedFor(earlier, thread, ProxyChannel)
                                          : order.precedes(epochOf(earlier), thread, ProxyChannel);
}

void RaceDetector::compare(const Record &earlier, const CurrentAccess &current) {
  if (!current.record.eventId.writes)
    if (const std::optional<Race::Cause> cause = findStaleness(earlier, current))
      return report(earlier, current, current.thread, *cause);
  Thread *const thread = &current.thread;
  const llvm::ArrayRef<Thread *> callers =
      current.access.callers.empty() ? llvm::ArrayRef(thread) : current.access.callers;
  if (earlier.eventId.block != thread->block || isOpen(earlier, current))
    for (const Thread *caller : callers)
      if (!precedes(earlier, current, *caller)) {
        const bool isInFlight = earlier.kind == AccessKind::Copy && !order.hasEnded(earlier);
        report(earlier, current, *caller,
               isInFlight ? Race::Cause::InFlight : Race::Cause::Unordered);
        return;
      }
  if (isBulk(current.record) && !isBulk(earlier))
    for (const Thread *caller : callers)
      if (!precedesProxyFence(earlier, *caller))
        report(earlier, current, *caller, Race::Cause::NoProxyFence);
}

void RaceDetector::report(const Record &earlier, const CurrentAccess &current, const Thread &thread,
                          Race::Cause cause) {
  const Record &later = current.record;
  const bool betweenBlocks = earlier.eventId.block != thread.block;
  log.report({earlier.eventId.instruction, later.eventId.instruction, betweenBlocks}, [&] {
    const unsigned overlap = earlier.touched & later.touched;
    const Place bytes = {objectOf(current.word), offsetOf(current.word) + std::countr_zero(overlap),
                         static_cast<uint64_t>(std::popcount(overlap))};
    EventId second = later.eventId;
    second.thread = thread.number;
    return Race{log.stepOf(earlier.eventId), log.stepOf(second),
                current.access.pixel ? *current.access.pixel : bytes, cause};
  });
}

/// Whether the open records of the same instruction already show any race that the current access
/// would. A later access is excused by being of the same agent or by storing the same value, so two
/// records that share one of these and differ in the other stand for a third, and five stand for
/// any.
bool RaceDetector::isRedundant(Record *list, const CurrentAccess &current) const {
  const Record &record = current.record;
  unsigned kept = 0;
  unsigned ofSameAgent = 0;
  unsigned withSameValue = 0;
  for (Record *old = list; old; old = old->next) {
    if (!old->isLike(record) || !isOpen(*old, current))
      continue;
    // Copies in flight end at different times, so none stands for another.
    const bool isCopy = record.kind == AccessKind::Copy;
    const bool isSameAgent = !isCopy && epochOf(*old).agent == current.thread.agent;
    const bool sameValue = !isCopy && old->hasValueOf(record);
    if ((isSameAgent && sameValue) || (isSameAgent && ++ofSameAgent == 2) ||
        (sameValue && ++withSameValue == 2) || ++kept == 5) {
      // The earlier access makes the simpler witness, but lock step may order it alone.
      if (options.warpSize)
        overwrite(*old, record);
      return true;
    }
  }
  return false;
}

/// For kernels whose blocks meet only as a whole. Closed records then matter only between blocks,
/// where two values are enough for each instruction. Those of other blocks are counted apart, since
/// they also race with this one.
void RaceDetector::rememberByBarriers(Record *&list, const CurrentAccess &current) const {
  if (isRedundant(list, current))
    return;
  llvm::SmallVector<const Record *, 2> ofThisBlock = {&current.record};
  llvm::SmallVector<const Record *, 2> ofOtherBlocks;
  current.shadow.dropIf(list, [&](const Record &old) {
    if (isOpen(old, current))
      return false;
    if (current.channel == SharedChannel)
      return true;
    if (!old.isLike(current.record))
      return false;
    auto &kept = old.eventId.block == current.thread.block ? ofThisBlock : ofOtherBlocks;
    if (kept.size() == 2 || (!kept.empty() && kept.front()->hasValueOf(old)))
      return true;
    kept.push_back(&old);
    return false;
  });
  current.shadow.add(list, current.record);
}

/// Whatever races with an access that precedes the current access is not ordered after the current
/// access either, so of those only one with another value is of use. The unordered ones are kept up
/// to a limit.
void RaceDetector::rememberByClocks(Record *&list, const CurrentAccess &current) {
  const Record &record = current.record;
  const bool onlyOpenOnesMatter =
      current.channel == SharedChannel && !program.hasPeers && !program.hasBulkCopies;
  bool hasOtherValue = false;
  llvm::SmallVector<Record *, MaxUnorderedRecords> unordered;
  current.shadow.dropIf(list, [&](Record &old) {
    const bool isClosed = old.eventId.block == current.thread.block && !isOpen(old, current);
    if (isClosed && onlyOpenOnesMatter)
      return true;
    if (!old.isLike(record))
      return false;
    if (isClosed || precedes(old, current, current.thread))
      return old.hasValueOf(record) || std::exchange(hasOtherValue, true);
    unordered.push_back(&old);
    return false;
  });
  if (unordered.size() < MaxUnorderedRecords) {
    current.shadow.add(list, record);
    return;
  }
  // The two oldest stay, since the threads in focus go first.
  const auto apart = [&](const Record *old) { return distance(*old, record); };
  overwrite(*std::ranges::min(llvm::ArrayRef(unordered).drop_back(2), {}, apart), record);
}

void RaceDetector::observe(Thread &thread, const Access &access, ir::Space space) {
  const bool writes = access.eventId.writes;
  const Channel channel = space == ir::Space::Shared  ? SharedChannel
                          : space == ir::Space::Image ? ImageChannel
                                                      : GlobalChannel;
  CurrentAccess current{{.eventId = access.eventId,
                         .when = access.kind == AccessKind::Copy ? access.flight : order.now(),
                         .kind = access.kind},
                        access,
                        thread,
                        channel,
                        channel == SharedChannel  ? access.pointer.ownerFor(thread).shadow
                        : channel == ImageChannel ? images
                                                  : global};
  Record &record = current.record;

  for (unsigned done = 0; done < access.data.size;) {
    const unsigned first = (access.pointer.address + done) % WordBytes;
    const unsigned count = std::min(WordBytes - first, access.data.size - done);
    current.word = access.pointer.address + done - first;
    record.touched = lowBits(count) << first;
    if (writes && access.kind == AccessKind::Plain) {
      record.known = record.touched & ~(access.data.unknown >> done << first);
      record.value = access.data.bits >> (8 * done) << (8 * first) & bitsOfBytes(record.known);
    }

    ShadowMemory::Word &word = current.shadow.at(current.word);
    for (const Record *list : {word.writes, writes ? word.reads : nullptr})
      for (const Record *earlier = list; earlier; earlier = earlier->next)
        if ((earlier->touched & record.touched) != 0 && conflict(*earlier, record))
          compare(*earlier, current);
    if (Record *&list = writes ? word.writes : word.reads; program.ordersPartly)
      rememberByClocks(list, current);
    else
      rememberByBarriers(list, current);
    done += count;
  }
}

} // namespace gpuproof::interpreter
