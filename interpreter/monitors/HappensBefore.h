// The order that synchronisation puts on what threads and copies do.
//
// One clock counts the synchronisations of the whole run. A block's barrier is only a time at which
// the block remembers that it passed, which is all that most kernels need. Every other edge hands
// vector clocks from one agent to another.
#pragma once

#include "interpreter/state/Threads.h"

namespace gpuproof::interpreter {

class HappensBefore {
public:
  HappensBefore(const Program &program, const Launch &launch, Footprint &footprint)
      : program(program), launch(launch), footprint(footprint) {}

  Time now() const { return time; }
  Epoch epochOf(const Thread &thread) const { return {thread.block, thread.agent, time}; }
  /// Whether synchronisation puts the epoch before the thread's present. Program order does not
  /// count.
  bool precedes(const Epoch &epoch, const Thread &thread, Channel channel) const;
  static const Clocks &knownTo(const Thread &thread) { return agentOf(thread).known; }

  /// Adds the past of the threads to `into`.
  void release(llvm::ArrayRef<Thread *> threads, Clocks &into, unsigned flags = ir::FenceAll);
  void acquire(const Thread &thread, const Clocks &from, unsigned flags = ir::FenceAll) const;
  /// Of all threads of these blocks.
  void passBarrier(llvm::ArrayRef<Block *> blocks, unsigned flags);
  /// For threads that meet at a barrier, after which a fence of one pairs with an atomic of
  /// another. PTX wants both in one thread, but real code leans on this and the hardware keeps to
  /// it.
  void shareFences(llvm::ArrayRef<Thread *> threads) const;
  void passFence(Thread &thread, ir::Ordering ordering, unsigned flags);
  void passProxyFence(Thread &thread);
  /// The acquiring half of an atomic, which comes before its access, and the releasing half.
  void readAtomically(Thread &thread, Pointer pointer, const ir::AtomicAccess &atomic);
  void writeAtomically(Thread &thread, Pointer pointer, const ir::AtomicAccess &atomic);
  /// Whether the thread has acquired the atomic write that was made there at that time.
  bool hasObserved(Pointer pointer, Time when, const Thread &thread, Channel channel) const;

  Domain addMbarrier() { return nextDomain++; }
  /// Completes the copies of the current phase, and publishes it.
  void endPhase(Mbarrier &mbarrier);

  /// Gives a number to each caller. The first stands for the copy, which ends when all have.
  CopyId issueCopy(size_t callers = 1);
  void endReads(CopyId flight, const Epoch &epoch);
  void completeCopy(CopyId flight, const Epoch &epoch);
  /// Whether the copy has ended for any thread, and whether that `precedes` this one or is its own
  /// doing.
  bool hasEnded(const Record &copy) const;
  bool hasEndedFor(const Record &copy, const Thread &thread, Channel channel) const;
  /// A shortcut: whether it has ended for all threads of its block.
  bool hasEndedForBlock(const Record &copy, const Block &block, Channel channel) const;

private:
  static constexpr Time Never = UINT32_MAX;

  struct InFlightCopy {
    /// Of its reads and of its writes.
    std::array<Epoch, 2> ends;
    /// These count for all callers of a cooperative copy, and are kept with the first.
    std::array<uint16_t, 2> awaited;
    std::array<Time, 2> lastEnd;
    uint16_t callers;
    uint16_t place;
  };
  /// What has been released through one location, towards each block, each cluster and the device.
  struct Releases {
    std::array<std::map<uint32_t, Clocks>, 3> byScope;
    std::pair<uint32_t, uint16_t> lastWriter;
    /// Of the atomic writes to it themselves.
    Domain domain = 0;
  };
  /// An address, and for shared memory its block.
  using Location = std::pair<Address, uint32_t>;

  static Agent &agentOf(const Thread &thread) { return thread.home->sync.agents[thread.agent]; }
  static Agent::Fences &fencesOf(const Thread &thread);
  template <typename Visit> void forEachChannel(unsigned flags, Visit visit) const;
  void join(Clocks &into, const Clocks &from, unsigned flags = ir::FenceAll) const;
  void join(Agent::Fences &into, const Agent::Fences &from) const;
  Location locate(const Thread &thread, Pointer pointer) const;
  /// Numbers the block, cluster or device of the thread.
  uint32_t instanceOf(size_t scope, const Thread &thread) const;
  void end(CopyId flight, bool ofWrites, const Epoch &epoch);
  llvm::ArrayRef<InFlightCopy> callersOf(const Record &copy) const {
    return llvm::ArrayRef(copies).slice(copy.when, copies[copy.when].callers);
  }

  const Program &program;
  const Launch &launch;
  Footprint &footprint;
  Time time = 0;
  /// Above the number of any block.
  Domain nextDomain = Domain{1} << 31;
  std::vector<InFlightCopy> copies;
  std::map<Location, Releases> releases;
};

} // namespace gpuproof::interpreter
