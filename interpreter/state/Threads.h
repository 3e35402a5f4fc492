// The threads, blocks and clusters that are under way, and what each has to itself.
#pragma once

#include "interpreter/state/Memory.h"
#include "interpreter/state/ShadowMemory.h"

#include "llvm/ADT/BitVector.h"

#include <span>

namespace gpuproof::interpreter {

struct Block;
struct Cluster;

/// Barriers and fences name the memory that they order, so each kind has an order of its own. The
/// first three are the bits of `ir::FenceFlag`.
enum Channel : uint8_t {
  SharedChannel,
  GlobalChannel,
  ImageChannel,
  /// What happened before a `ProxyFence`.
  ProxyChannel,
};

using Clocks = std::array<VectorClock, ProxyChannel + 1>;
using ClocksByScope = std::array<Clocks, 3>;

/// A thread, or in lock step a warp.
struct Agent {
  struct Fences {
    /// What its fences have released, for its later atomic writes to pass on.
    ClocksByScope released;
    /// What its atomic reads have come across, for its later fences to acquire.
    ClocksByScope seen;
  };

  /// Beyond its own past, and what lies before the last barrier of its block.
  Clocks known;
  std::unique_ptr<Fences> fences;
};

/// Counts the copies of a run from 0.
using CopyId = uint32_t;

struct PendingCopy {
  CopyId flight;
  EventId call;
};

struct Thread {
  enum class State : uint8_t {
    Running,
    Waiting, ///< For the rest of its group.
    Parked,  ///< Until a round of a named barrier or a phase of an mbarrier ends.
    Exited,
    /// Before something that it cannot execute. A schedule may delay it there for any time, so
    /// what the others do without it is real.
    Stopped,
  };
  struct GroupedCopy {
    int64_t group;
    CopyId flight;
    /// Set if it must end before its block does.
    std::optional<EventId> call;
  };

  Memory memory;
  Block *home = nullptr;
  ThreadName name = {};
  uint32_t block = 0;
  uint16_t number = 0;
  uint16_t agent = 0;
  State state = State::Running;
  /// For whom it is waiting.
  ir::GroupKind group = ir::GroupKind::Block;
  uint32_t members = 0;
  Point point = {};
  BranchTrace branchTrace = {};
  /// The blocks of the kernel that it has come to.
  llvm::BitVector visited = {};
  /// Its latest synchronisation or access to memory that is not private.
  std::optional<EventId> lastSeen = {};
  /// The atomic that it repeats without effect, and how often it has.
  Address polled = 0;
  uint32_t polls = 0;
  /// Oldest first, for each `ir::Completion` that `AwaitGroups` can have.
  std::array<std::vector<GroupedCopy>, 3> groupedCopies = {};
  /// Its latest copy at each instruction that copies into shared memory and reports to a phase.
  std::vector<PendingCopy> phasedCopies = {};
  Time lastProxyFence = 0;
  /// Empty until the thread first runs.
  std::vector<Value> registers = {};

  EventId eventId(ir::ValueId instruction, bool writes = false) const {
    return {instruction, point.iteration, block, number, writes};
  }
  /// Whether it seems to spin until another thread writes.
  bool isPolling() const { return polls >= 8; }
};

/// Threads that are scheduled as one: a warp in lock step, or else a single thread.
using SchedulingUnit = std::span<Thread>;

/// Of a named barrier.
struct NamedBarrierPhase {
  EventId firstArrival;
  uint32_t expected;
  uint32_t arrived = 0;
  Clocks released = {};
  std::vector<Thread *> parked = {};
};

struct Mbarrier {
  Domain domain;
  uint32_t expected;
  /// What the current phase still lacks.
  uint32_t arrivals;
  int64_t bytes = 0;
  bool parity = false;
  /// By all phases so far, and by those that have ended.
  Clocks released = {};
  Clocks published = {};
  std::vector<CopyId> copies = {};
};

/// An access to a block's shared memory from another block.
struct RemoteAccess {
  EventId eventId;
  Epoch epoch;
  Place place;
};

struct Block {
  /// What starts afresh with each block.
  struct Synchronisation {
    std::array<Time, ProxyChannel> lastBarrier = {};
    /// For each agent that has returned before a barrier, when it passed its last one.
    std::map<uint16_t, Time> returned;
    /// Empty unless `Program::ordersPartly`.
    std::vector<Agent> agents;
    /// Those of all agents up to the last barrier.
    Agent::Fences fences;
    /// The events that have not been released.
    std::map<uint64_t, llvm::SmallVector<PendingCopy, 1>> events;
    std::map<uint32_t, NamedBarrierPhase> namedBarriers;
    std::map<Address, Mbarrier> mbarriers;
    /// The latest of each instruction, block and thread.
    std::map<std::tuple<ir::ValueId, uint32_t, uint16_t>, RemoteAccess> remoteAccesses;
  };

  Memory memory;
  ShadowMemory shadow;
  Cluster *cluster = nullptr;
  uint32_t number = 0;
  Triple id = {};
  std::vector<Thread> threads = {};
  /// In both, the ones in focus come first.
  std::vector<Thread *> order = {};
  std::vector<SchedulingUnit> units = {};
  size_t unitsInFocus = 0;
  Synchronisation sync = {};

  /// Whether what the agent did at that time lies before a barrier that it passed with the block.
  bool isBeforeBarrier(uint16_t agent, Time time, Channel channel) const {
    const auto gone = sync.returned.find(agent);
    return time < (gone != sync.returned.end() ? gone->second : sync.lastBarrier[channel]);
  }
  bool has(Thread::State state) const {
    return std::ranges::find(threads, state, &Thread::state) != threads.end();
  }
  bool hasExited() const {
    return std::ranges::all_of(
        threads, [](const Thread &thread) { return thread.state == Thread::State::Exited; });
  }
};

/// Blocks that run together. A launch without clusters has one for each block.
struct Cluster {
  /// By rank.
  std::vector<std::unique_ptr<Block>> blocks;
  /// The ones in focus come first.
  std::vector<Block *> order;
  /// Where its threads first met at different barriers, since they last met at one. That is no
  /// fault, but it is the cause if one of them then waits for a thread that has exited.
  std::optional<Divergence> parting;
};

/// An address that is no peer's, and the block whose shared memory it means if not the user's own.
struct Pointer {
  Address address;
  Block *peer = nullptr;

  Pointer operator+(uint64_t bytes) const { return {address + bytes, peer}; }
  Block &ownerFor(const Thread &user) const { return peer != nullptr ? *peer : *user.home; }
};

} // namespace gpuproof::interpreter
