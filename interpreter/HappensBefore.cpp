// The order that synchronisation puts on what threads and copies do.
#include "interpreter/HappensBefore.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {

/// Skips those on which no race is possible.
template <typename Visit> void HappensBefore::forEachChannel(unsigned flags, Visit visit) const {
  for (const Channel channel : {SharedChannel, GlobalChannel, ImageChannel})
    if (((flags & program.writtenSpaces) >> channel & 1) != 0)
      visit(channel);
}

void HappensBefore::join(Knowledge &into, const Knowledge &from, unsigned flags) const {
  forEachChannel(flags, [&](Channel channel) { into[channel].join(from[channel]); });
  into[ProxyChannel].join(from[ProxyChannel]);
}

void HappensBefore::join(Party::Fences &into, const Party::Fences &from) const {
  for (size_t scope = 0; scope < into.seen.size(); ++scope) {
    join(into.released[scope], from.released[scope]);
    join(into.seen[scope], from.seen[scope]);
  }
}

bool HappensBefore::precedes(const Moment &moment, const Thread &thread, Channel channel) const {
  if (channel != ProxyChannel && moment.domain == thread.block &&
      moment.time < thread.home->sync.lastBarrier[channel])
    return true;
  return program.ordersPartly && knownTo(thread)[channel].covers(moment);
}

void HappensBefore::release(llvm::ArrayRef<Thread *> threads, Knowledge &into, unsigned flags) {
  ++time;
  for (const Thread *thread : threads)
    join(into, knownTo(*thread), flags);
  forEachChannel(flags, [&](Channel channel) {
    const Block &block = *threads.front()->home;
    into[channel].raise(block.number, block.sync.lastBarrier[channel]);
    for (const Thread *thread : threads)
      into[channel].raise(momentOf(*thread));
  });
}

void HappensBefore::acquire(const Thread &thread, const Knowledge &from, unsigned flags) const {
  join(partyOf(thread).known, from, flags);
}

void HappensBefore::passBarrier(llvm::ArrayRef<Block *> blocks, unsigned flags) {
  ++time;
  Knowledge all;
  for (Block *block : blocks) {
    forEachChannel(flags, [&](Channel channel) { block->sync.lastBarrier[channel] = time; });
    for (Party &party : block->sync.parties) {
      join(all, party.known, flags);
      if (const std::unique_ptr<Party::Fences> fences = std::move(party.fences))
        join(block->sync.fences, *fences);
    }
  }
  const auto share = [&](Channel channel) {
    for (Block *block : blocks)
      for (Party &party : block->sync.parties)
        party.known[channel] = all[channel];
  };
  forEachChannel(flags, [&](Channel channel) {
    for (const Block *block : blocks)
      if (blocks.size() > 1 || all[channel].hasHeardFrom(block->number))
        all[channel].raise(block->number, time);
    share(channel);
  });
  share(ProxyChannel);
}

Party::Fences &HappensBefore::fencesOf(const Thread &thread) {
  std::unique_ptr<Party::Fences> &fences = partyOf(thread).fences;
  if (!fences)
    fences = std::make_unique<Party::Fences>();
  return *fences;
}

void HappensBefore::shareFences(llvm::ArrayRef<Thread *> threads) const {
  if (llvm::none_of(threads,
                    [](const Thread *thread) { return partyOf(*thread).fences != nullptr; }))
    return;
  Party::Fences all;
  for (const Thread *thread : threads)
    join(all, fencesOf(*thread));
  for (const Thread *thread : threads)
    fencesOf(*thread) = all;
}

void HappensBefore::passFence(Thread &thread, ir::Ordering ordering, unsigned flags) {
  if (!program.ordersByAtomics)
    return;
  Party::Fences &fences = fencesOf(thread);
  const size_t scopes = static_cast<size_t>(ordering.scope) + 1;
  for (size_t scope = 0; scope < scopes && acquires(ordering.order); ++scope) {
    acquire(thread, thread.home->sync.fences.seen[scope], flags);
    acquire(thread, fences.seen[scope], flags);
  }
  if (!ir::releases(ordering.order))
    return;
  Knowledge past;
  release(&thread, past, flags);
  for (size_t scope = 0; scope < scopes; ++scope)
    join(fences.released[scope], past);
}

void HappensBefore::passProxyFence(Thread &thread) {
  thread.lastProxyFence = ++time;
  if (!program.hasBulkTransfers)
    return;
  Knowledge past;
  release(&thread, past);
  forEachChannel(ir::FenceAll,
                 [&](Channel channel) { partyOf(thread).known[ProxyChannel].join(past[channel]); });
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
  const Party::Fences *const fences = partyOf(thread).fences.get();
  const KnowledgeByScope &ofBlock = thread.home->sync.fences.released;
  const auto [entry, isNew] = releases.try_emplace(location);
  footprint.bytes += isNew ? 2 * sizeof(Releases) : 0;
  Releases &released = entry->second;
  if (isNew)
    released.domain = nextDomain++;
  // What reads another thread's store has not seen the writes before it.
  const std::pair writer(thread.block, thread.party);
  if (std::exchange(released.lastWriter, writer) != writer &&
      atomic.operation == ir::AtomicOperation::Store)
    released.byScope = {};

  Knowledge past;
  if (ir::releases(atomic.order))
    release(&thread, past);
  // Whoever sees this write comes after it, although it follows the fence that it passes on.
  ++time;
  forEachChannel(ir::FenceAll,
                 [&](Channel channel) { past[channel].raise(released.domain, time); });
  for (size_t scope = 0; scope <= static_cast<size_t>(atomic.scope); ++scope) {
    Knowledge &into = released.byScope[scope][instanceOf(scope, thread)];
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
  for (const FlightNumber flight : std::exchange(mbarrier.flights, {}))
    endFlight(flight, {mbarrier.domain, 0, time});
  ++time;
  forEachChannel(ir::FenceAll,
                 [&](Channel channel) { mbarrier.released[channel].raise(mbarrier.domain, time); });
  mbarrier.published = mbarrier.released;
}

FlightNumber HappensBefore::startFlight(size_t callers) {
  const FlightNumber first = flights.size();
  const Moment never = {0, 0, Never};
  const auto count = static_cast<uint16_t>(callers);
  flights.resize(first + callers, {{never, never}, {count, count}, {}, count, 0});
  for (uint16_t place = 0; place < count; ++place)
    flights[first + place].place = place;
  footprint.bytes += callers * sizeof(Flight);
  return first;
}

void HappensBefore::end(FlightNumber flight, bool ofWrites, const Moment &moment) {
  const size_t side = ofWrites ? 1 : 0;
  if (flights[flight].ends[side].time != Never)
    return;
  flights[flight].ends[side] = moment;
  Flight &first = flights[flight - flights[flight].place];
  --first.awaited[side];
  first.lastEnd[side] = moment.time;
}

void HappensBefore::endReads(FlightNumber flight, const Moment &moment) {
  end(flight, false, moment);
}

void HappensBefore::endFlight(FlightNumber flight, const Moment &moment) {
  end(flight, false, moment);
  end(flight, true, moment);
}

bool HappensBefore::hasEnded(const Record &copy) const {
  return flights[copy.when].awaited[copy.stamp.writes ? 1 : 0] == 0;
}

bool HappensBefore::hasEndedForBlock(const Record &copy, const Block &block,
                                     Channel channel) const {
  const size_t side = copy.stamp.writes ? 1 : 0;
  const Flight &flight = flights[copy.when];
  return hasEnded(copy) && flight.ends[side].domain == block.number &&
         (flight.ends[side].party == Moment::Anyone ||
          flight.lastEnd[side] < block.sync.lastBarrier[channel]);
}

bool HappensBefore::hasEndedFor(const Record &copy, const Thread &thread, Channel channel) const {
  return hasEnded(copy) && llvm::all_of(callersOf(copy), [&](const Flight &flight) {
           const Moment &end = flight.ends[copy.stamp.writes ? 1 : 0];
           const bool isOwn = end.domain == thread.block && end.party == thread.party;
           return (isOwn && channel != ProxyChannel) || precedes(end, thread, channel);
         });
}

} // namespace gpuproof::interpreter
