// The threads, blocks and clusters that are under way, and what each has to itself.
#pragma once

#include "interpreter/History.h"
#include "interpreter/Memory.h"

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

using Knowledge = std::array<Clock, ProxyChannel + 1>;
using KnowledgeByScope = std::array<Knowledge, 3>;

/// A thread, or in lock step a warp.
struct Party {
  struct Fences {
    /// What its fences have released, for its later atomic writes to pass on.
    KnowledgeByScope released;
    /// What its atomic reads have come across, for its later fences to acquire.
    KnowledgeByScope seen;
  };

  /// Beyond its own past, and what lies before the last barrier of its block.
  Knowledge known;
  std::unique_ptr<Fences> fences;
};

/// Counts the copies and transfers of a run from 0.
using FlightNumber = uint32_t;

struct CopyInFlight {
  FlightNumber flight;
  Stamp call;
};

struct Thread {
  enum class State : uint8_t {
    Running,
    Waiting, ///< For the rest of its team.
    Parked,  ///< Until a round of a named barrier or a phase of an mbarrier ends.
    Exited,
    /// Before something that it cannot execute. A schedule may delay it there for any time, so
    /// what the others do without it is real.
    Stopped,
  };
  struct OpenTransfer {
    int64_t group;
    FlightNumber flight;
    /// Set if it must end before its block does.
    std::optional<Stamp> call;
  };

  Memory memory;
  Block *home = nullptr;
  ThreadName name = {};
  uint32_t block = 0;
  uint16_t number = 0;
  uint16_t party = 0;
  State state = State::Running;
  /// For whom it is waiting.
  ir::GroupKind team = ir::GroupKind::Block;
  uint32_t members = 0;
  Point point = {};
  Trail trail = {};
  /// Its latest synchronisation or access to memory that is not private.
  std::optional<Stamp> lastSeen = {};
  /// The atomic that it repeats without effect, and how often it has.
  Address polled = 0;
  uint32_t polls = 0;
  /// Oldest first, for each `ir::Completion` that `AwaitGroups` can have.
  std::array<std::vector<OpenTransfer>, 3> transfers = {};
  /// Its latest transfer at each instruction that copies into shared memory and reports to a phase.
  std::vector<CopyInFlight> deliveries = {};
  Time lastProxyFence = 0;
  /// Empty until the thread first runs.
  std::vector<Value> registers = {};

  Stamp stamp(ir::ValueId instruction, bool writes = false) const {
    return {instruction, point.iteration, block, number, writes};
  }
  /// Whether it seems to spin until another thread writes.
  bool isPolling() const { return polls >= 8; }
};

/// Threads that are scheduled as one: a warp in lock step, or else a single thread.
using Crew = std::span<Thread>;

/// Of a named barrier.
struct Round {
  Stamp firstArrival;
  uint32_t expected;
  uint32_t arrived = 0;
  Knowledge released = {};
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
  Knowledge released = {};
  Knowledge published = {};
  std::vector<FlightNumber> flights = {};
};

/// An access to a block's shared memory from another block.
struct Visit {
  Stamp stamp;
  Moment moment;
  Place place;
};

struct Block {
  /// What starts afresh with each block.
  struct Synchronisation {
    std::array<Time, ProxyChannel> lastBarrier = {};
    /// Empty unless `Program::ordersPartly`.
    std::vector<Party> parties;
    /// Those of all parties up to the last barrier.
    Party::Fences fences;
    /// The events that have not been released.
    std::map<uint64_t, llvm::SmallVector<CopyInFlight, 1>> events;
    std::map<uint32_t, Round> rounds;
    std::map<Address, Mbarrier> mbarriers;
    /// The latest of each instruction, block and thread.
    std::map<std::tuple<ir::ValueId, uint32_t, uint16_t>, Visit> visits;
  };

  Memory memory;
  History history;
  Cluster *cluster = nullptr;
  uint32_t number = 0;
  Triple id = {};
  std::vector<Thread> threads = {};
  /// In both, the ones in focus come first.
  std::vector<Thread *> order = {};
  std::vector<Crew> crews = {};
  size_t crewsInFocus = 0;
  Synchronisation sync = {};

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
