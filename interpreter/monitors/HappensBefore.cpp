#include "interpreter/monitors/HappensBefore.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {

/// Skips those on which no race is possible.
template <typename Visit> void HappensBefore::forEachChannel(unsigned flags, Visit visit) const {
  for (const Channel channel : {SharedChannel, GlobalChannel, ImageChannel})
    if (((flags & program.writtenSpaces) >> channel & 1) != 0)
      visit(channel);
}

void HappensBefore::join(Clocks &into, const Clocks &from, unsigned flags) const {
  forEachChannel(flags, [&](Channel channel) { into[channel].join(from[channel]); });
  into[ProxyChannel].join(from[ProxyChannel]);
}

void HappensBefore::join(Agent::Fences &into, const Agent::Fences &from) const {
  for (size_t scope = 0; scope < into.seen.size(); ++scope) {
    join(into.released[scope], from.released[scope]);
    join(into.seen[scope], from.seen[scope]);
  }
}

bool HappensBefore::precedes(const Epoch &epoch, const Thread &thread, Channel channel) const {
  if (channel != ProxyChannel && epoch.domain == thread.block &&
      thread.home->isBeforeBarrier(epoch.agent, epoch.time, channel))
    return true;
  return program.ordersPartly && knownTo(thread)[channel].covers(epoch);
}

void HappensBefore::release(llvm::ArrayRef<Thread *> threads, Clocks &into, unsigned flags) {
  ++time;
  for (const Thread *thread : threads)
    join(into, knownTo(*thread), flags);
  forEachChannel(flags, [&](Channel channel) {
    const Block &block = *threads.front()->home;
    into[channel].raise(block.number, block.sync.lastBarrier[channel]);
    for (const Thread *thread : threads)
      into[channel].raise(epochOf(*thread));
  });
}

void HappensBefore::acquire(const Thread &thread, const Clocks &from, unsigned flags) const {
  join(agentOf(thread).known, from, flags);
}

void HappensBefore::passBarrier(llvm::ArrayRef<Block *> blocks, unsigned flags) {
  ++time;
  Clocks all;
  for (Block *block : blocks) {
    forEachChannel(flags, [&](Channel channel) { block->sync.lastBarrier[channel] = time; });
    for (Agent &agent : block->sync.agents) {
      join(all, agent.known, flags);
      if (const std::unique_ptr<Agent::Fences> fences = std::move(agent.fences))
        join(block->sync.fences, *fences);
    }
  }
  const auto share = [&](Channel channel) {
    for (Block *block : blocks)
      for (Agent &agent : block->sync.agents)
        agent.known[channel] = all[channel];
  };
  forEachChannel(flags, [&](Channel channel) {
    for (const Block *block : blocks)
      if (blocks.size() > 1 || all[channel].hasHeardFrom(block->number))
        all[channel].raise(block->number, time);
    share(channel);
  });
  share(ProxyChannel);
}

Agent::Fences &HappensBefore::fencesOf(const Thread &thread) {
  std::unique_ptr<Agent::Fences> &fences = agentOf(thread).fences;
  if (!fences)
    fences = std::make_unique<Agent::Fences>();
  return *fences;
}

void HappensBefore::shareFences(llvm::ArrayRef<Thread *> threads) const {
  if (llvm::none_of(threads,
                    [](const Thread *thread) { return agentOf(*thread).fences != nullptr; }))
    return;
  Agent::Fences all;
  for (const Thread *thread : threads)
    join(all, fencesOf(*thread));
  for (const Thread *thread : threads)
    fencesOf(*thread) = all;
}

void HappensBefore::passFence(Thread &thread, ir::Ordering ordering, unsigned flags) {
  if (!program.ordersByAtomics)
    return;
  Agent::Fences &fences = fencesOf(thread);
  const size_t scopes = static_cast<size_t>(ordering.scope) + 1;
  for (size_t scope = 0; scope < scopes && acquires(ordering.order); ++scope) {
    acquire(thread, thread.home->sync.fences.seen[scope], flags);
    acquire(thread, fences.seen[scope], flags);
  }
  if (!ir::releases(ordering.order))
    return;
  Clocks past;
  release(&thread, past, flags);
  for (size_t scope = 0; scope < scopes; ++scope)
    join(fences.released[scope], past);
}

void HappensBefore::passProxyFence(Thread &thread) {
  thread.lastProxyFence = ++time;
  if (!program.hasBulkCopies)
    return;
  Clocks past;
  release(&thread, past);
  forEachChannel(ir::FenceAll,
                 [&](Channel channel) { agentOf(thread).known[ProxyChannel].join(past[channel]); });
}

HappensBefore::Location HappensBefore::locate(const Thread &thread, Pointer pointer) const {
  const bool isShared = program.spaces[objectOf(pointer.address)] == ir::Space::Shared;
  return {pointer.address, isShared ? pointer.ownerFor(thread).number : 0};
}

uint32_t HappensBefore::instanceOf(size_t scope, const Thread &thread) const {
  return std::array{thread.block, launch.clusterOf(thread.block), 0U}[scope];
}

void HappensBefore::readAtomically(Thread &thread, Pointer pointer,
                                   const ir::AtomicAccess &atomic) {
  const auto found = releases.find(locate(thread, pointer));
  if (found == releases.end())
    return;
  for (size_t scope = 0; scope <= static_cast<size_t>(atomic.scope); ++scope) {
    const auto &instances = found->second.byScope[scope];
    if (const auto entry = instances.find(instanceOf(scope, thread)); entry != instances.end()) {
      if (acquires(atomic.order))
        acquire(thread, entry->second);
      else
        join(fencesOf(thread).seen[scope], entry->second);
    }
  }
}

void HappensBefore::writeAtomically(Thread &thread, Pointer pointer,
                                    const ir::AtomicAccess &atomic) {
  const Location location = locate(thread, pointer);
  const Agent::Fences *const fences = agentOf(thread).fences.get();
  const ClocksByScope &ofBlock = thread.home->sync.fences.released;
  const auto [entry, isNew] = releases.try_emplace(location);
  footprint.bytes += isNew ? 2 * sizeof(Releases) : 0;
  Releases &released = entry->second;
  if (isNew)
    released.domain = nextDomain++;
  // What reads another thread's store has not seen the writes before it.
  const std::pair writer(thread.block, thread.agent);
  if (std::exchange(released.lastWriter, writer) != writer &&
      atomic.operation == ir::AtomicOperation::Store)
    released.byScope = {};

  Clocks past;
  if (ir::releases(atomic.order))
    release(&thread, past);
  // Whoever sees this write comes after it, although it follows the fence that it passes on.
  ++time;
  forEachChannel(ir::FenceAll,
                 [&](Channel channel) { past[channel].raise(released.domain, time); });
  for (size_t scope = 0; scope <= static_cast<size_t>(atomic.scope); ++scope) {
    Clocks &into = released.byScope[scope][instanceOf(scope, thread)];
    join(into, past);
    join(into, ofBlock[scope]);
    if (fences != nullptr)
      join(into, fences->released[scope]);
  }
}

bool HappensBefore::hasObserved(Pointer pointer, Time when, const Thread &thread,
                                Channel channel) const {
  const auto found = releases.find(locate(thread, pointer));
  return found != releases.end() &&
         knownTo(thread)[channel].covers({found->second.domain, 0, when});
}

void HappensBefore::endPhase(Mbarrier &mbarrier) {
  for (const CopyId flight : std::exchange(mbarrier.copies, {}))
    completeCopy(flight, {mbarrier.domain, 0, time});
  ++time;
  forEachChannel(ir::FenceAll,
                 [&](Channel channel) { mbarrier.released[channel].raise(mbarrier.domain, time); });
  mbarrier.published = mbarrier.released;
}

CopyId HappensBefore::issueCopy(size_t callers) {
  const CopyId first = copies.size();
  const Epoch never = {0, 0, Never};
  const auto count = static_cast<uint16_t>(callers);
  copies.resize(first + callers, {{never, never}, {count, count}, {}, count, 0});
  for (uint16_t place = 0; place < count; ++place)
    copies[first + place].place = place;
  footprint.bytes += callers * sizeof(InFlightCopy);
  return first;
}

void HappensBefore::end(CopyId flight, bool ofWrites, const Epoch &epoch) {
  const size_t side = ofWrites ? 1 : 0;
  if (copies[flight].ends[side].time != Never)
    return;
  copies[flight].ends[side] = epoch;
  InFlightCopy &first = copies[flight - copies[flight].place];
  --first.awaited[side];
  first.lastEnd[side] = epoch.time;
}

void HappensBefore::endReads(CopyId flight, const Epoch &epoch) { end(flight, false, epoch); }

void HappensBefore::completeCopy(CopyId flight, const Epoch &epoch) {
  end(flight, false, epoch);
  end(flight, true, epoch);
}

bool HappensBefore::hasEnded(const Record &copy) const {
  return copies[copy.when].awaited[copy.eventId.writes ? 1 : 0] == 0;
}

bool HappensBefore::hasEndedForBlock(const Record &copy, const Block &block,
                                     Channel channel) const {
  const size_t side = copy.eventId.writes ? 1 : 0;
  const InFlightCopy &flight = copies[copy.when];
  return hasEnded(copy) && flight.ends[side].domain == block.number &&
         (flight.ends[side].agent == Epoch::Anyone ||
          flight.lastEnd[side] < block.sync.lastBarrier[channel]);
}

bool HappensBefore::hasEndedFor(const Record &copy, const Thread &thread, Channel channel) const {
  return hasEnded(copy) && llvm::all_of(callersOf(copy), [&](const InFlightCopy &flight) {
           const Epoch &end = flight.ends[copy.eventId.writes ? 1 : 0];
           const bool isOwn = end.domain == thread.block && end.agent == thread.agent;
           return (isOwn && channel != ProxyChannel) || precedes(end, thread, channel);
         });
}

} // namespace gpuproof::interpreter
