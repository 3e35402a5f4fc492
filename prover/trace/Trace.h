// What one arbitrary thread does, as a list of guarded events in program order.
//
// A loop that is not unrolled appears once, for a symbolic iteration number. Every term is a
// function of the thread's ids and of the iteration numbers of the loops around it, so the second
// thread is the same trace under a substitution, and a term without ids is the same in all threads.
#pragma once

#include "analysis/PointsTo.h"
#include "prover/trace/Launch.h"

#include "llvm/ADT/MapVector.h"

#include <deque>
#include <variant>

namespace gpuproof::prover {

/// Orders events and facts as the program does.
using SequenceNumber = uint32_t;
constexpr SequenceNumber EndOfThread = UINT32_MAX;

/// A loop variable with no closed form.
struct Recurrence {
  Term initial;
  /// At the start of the symbolic iteration, and of the one after it.
  Term current;
  Term next;
  /// Whether it holds the events of copies.
  bool isEvent;
};

struct RolledLoop {
  ir::LoopId id;
  const RolledLoop *parent;
  /// Counts from 0.
  Term iteration;
  Term otherIteration;
  /// The guard under which the loop is entered.
  Term entered;
  /// Whether an iteration that is reached is followed by another.
  Term continues = {};
  /// The iteration in which the loop is left.
  Term last = {};
  /// Its events, inner loops' included.
  size_t begin = 0;
  size_t end = 0;
  /// When the loop is entered, and when its symbolic iteration ends. Facts of the start of an
  /// iteration come one moment after the entry, and that of the exit one moment after the end.
  SequenceNumber entry = 0;
  SequenceNumber iterationEnd = 0;
  std::vector<Recurrence> recurrences = {};
  /// For how many iterations an event may be handed on: each variable may hold it once.
  size_t eventLifetime = 1;
  /// Whether its test was seen to fail in the end.
  bool surelyEnds = false;

  /// Whether `inner` is this loop or lies in it.
  bool holds(const RolledLoop *inner) const {
    return inner != nullptr && (inner == this || holds(inner->parent));
  }
};

constexpr Integer MbarrierBytes = 8;

/// A barrier that counts arrivals: an mbarrier at an offset in an object, or the named barrier with
/// that number.
struct CountingBarrier {
  std::optional<ir::ObjectId> object;
  Term offset;

  Term is(const CountingBarrier &other) const {
    return object == other.object ? equal(offset, other.offset) : offset.pool().truth(false);
  }
};

/// The number of the gate at which a block's unaligned barriers pair, where they are counted.
constexpr Integer UnalignedBarrier = -1;

/// What completes the access of a copy that a thread makes on its own.
struct Transfer {
  ir::AsyncCopyKind kind;
  /// One of these is set.
  Term group = {};
  CountingBarrier gate = {};
  /// Of a joint transfer: that the second thread shares in the first one's call.
  Term isPartner = {};
};

struct Access {
  ir::ObjectId object;
  /// In an image, x + 2^34 y + 2^68 z.
  Term offset;
  Integer bytes;
  bool writes;
  std::optional<ir::Scope> atomicScope = {};
  /// What a plain write stores, in pieces of `pieceBytes`. Empty if the pieces differ in size.
  Terms stored = {};
  Integer pieceBytes = 0;
  /// Of a copy's access: the event that completes it. The offset and the guard are then those of
  /// any one element.
  Term copyEvent = {};
  /// Of an atomic addition: what it gives, and what it adds, which is negative for a subtraction.
  Term ticket = {};
  Term amount = {};
  /// Of an increment that gives a ticket and has no amount: the value after which it returns to 0.
  Term limit = {};
  ir::MemoryOrder order = ir::MemoryOrder::Relaxed;
  std::optional<Transfer> transfer = {};
  /// The rank in the cluster of the block whose memory it is. Null for the thread's own block.
  Term owner = {};
  bool isOfMbarrier = false;
  std::optional<ir::AccessMode> mode = {};

  bool isAsynchronous() const { return copyEvent || transfer; }
};

/// The call of a copy, whose accesses follow as events of their own.
struct Copy {
  Terms arguments;
  Term hasZeroStride;
  /// The event that it was given, and the one that it returns.
  Term given;
  Term event;
};

struct WaitEvents {
  Terms events;
};

/// Where an object is given its size.
struct Extent {
  ir::ObjectId object;
};

/// The numbers that stand for events. Each call of a copy has a range of its own in here.
constexpr Interval EventNumbers{twoTo(32), twoTo(62)};

/// The threads that a call names.
struct Participants {
  ir::GroupKind team;
  /// That it names the second thread, which is in the same block unless the team is larger.
  Term names;
  Term namesCaller;
  /// Of a team within a block: the operand that gives it, and the size of the run that holds it.
  Term members = {};
  Term reach = {};
  /// All who are named came to the same iteration of this loop as the caller.
  const RolledLoop *formedIn = nullptr;

  bool excusesExits() const { return team == ir::GroupKind::Lanes || team == ir::GroupKind::Tile; }
};

struct Barrier {
  Term flags;
  Participants participants;
};

struct Collective {
  Participants participants;
  /// What all must agree on.
  Terms arguments = {};
  /// Of a shuffle: the rank of the thread that is taken to be there and to give its value.
  Term source = {};
};

struct Fence {
  Term flags;
  ir::Ordering ordering;
};

struct ProxyFence {};

struct WaitGroup {
  /// The first that it does not wait for.
  Term group;
  ir::Completion completion;
};

struct MbarrierInit {
  CountingBarrier gate;
  Term arrivals;
};

struct Arrival {
  CountingBarrier gate;
  Term arrivals;
  /// That the phase is to expect.
  Term bytes;
  /// At an mbarrier: what the call gives, a literal on one unknown bit.
  Term parity = {};
  /// At a named barrier: how many arrivals end the round.
  Term threads = {};
  bool mayComplete = true;
};

/// The start of a transfer that reports to an mbarrier.
struct CompleteTx {
  CountingBarrier gate;
  Term bytes;
  bool isCooperative;
};

struct WaitPhase {
  CountingBarrier gate;
  /// Null at a named barrier, where the wait is for the round of the last arrival.
  Term parity;
};

/// What one thread must keep to, such as a `CheckIndex` or an `Assert`.
struct SafetyCondition {
  ir::Check check;
  Term holds;
};

/// Something that must not be reached, because nothing is known of what it does.
struct Unmodelled {
  std::string construct;
};

struct Event {
  ir::ValueId instruction;
  /// Exactly when the event happens, in an iteration that is reached.
  Term guard;
  const RolledLoop *loop;
  SequenceNumber sequence;
  std::variant<Access, Barrier, Collective, Copy, WaitEvents, Fence, ProxyFence, WaitGroup,
               MbarrierInit, Arrival, CompleteTx, WaitPhase, Extent, SafetyCondition, Unmodelled>
      action;

  template <typename T> const T *as() const { return std::get_if<T>(&action); }
};

/// The counting barrier that an event uses, if it does.
inline const CountingBarrier *barrierOf(const Event &event) {
  return std::visit(
      [](const auto &action) -> const CountingBarrier * {
        if constexpr (requires { action.gate; })
          return &action.gate;
        return nullptr;
      },
      event.action);
}

/// Of an event that is known to be an access.
inline const Access &accessOf(const Event &event) { return std::get<Access>(event.action); }

/// That the first thread's access and the second's have a byte in common, if one block owns both.
inline Term overlap(const Access &a, const Access &b, Substitution &second) {
  return within(a.offset - second(b.offset), {1 - a.bytes, b.bytes - 1});
}

/// Holds from its sequence number on, in each iteration of `loop` that is reached.
struct Fact {
  enum class Source : uint8_t {
    /// True of every run.
    Semantics,
    /// An `Assume`, or that a `Trap` was not reached.
    Assumption,
    NoWrap,
    /// What a load sees of earlier stores. True of every run, and seldom needed.
    Forwarding,
  };
  Term holds;
  Source source;
  SequenceNumber sequence;
  const RolledLoop *loop;
};

/// What an uninterpreted function stands for when it is the contents of memory. Its first argument
/// is the offset.
struct Contents {
  ir::ObjectId object;
  unsigned bytes;
  bool isAtLaunch;
};

struct Trace {
  Trace(TermPool &pool, const ir::Kernel &kernel, const Domain &domain)
      : launch(pool, kernel, domain), precondition(pool.truth(true)), sizes(kernel.objects.size()),
        addresses(kernel.objects.size()) {}

  Launch launch;
  Term precondition;
  /// In bytes, where known.
  ir::Table<ir::ObjectId, Term> sizes;
  /// Where the kernel reads an object's address as a number.
  ir::Table<ir::ObjectId, Term> addresses;
  /// The objects whose contents the memory model does not follow: a load of one gives any value.
  analysis::ObjectSet untracked;
  std::vector<Event> events;
  std::vector<Fact> facts;
  std::deque<RolledLoop> loops;
  llvm::DenseMap<const Symbol *, Contents> contents;
  /// The functions from iteration numbers to the new events of copies.
  llvm::MapVector<ir::ValueId, const Symbol *> newEvents;

  /// Instructions whose `NoWrap` was needed, and those whose `NoWrap` was dropped because they
  /// overflow in the smallest launch.
  std::vector<ir::ValueId> assumedNotToWrap;
  std::vector<ir::ValueId> takenToWrap;
  /// Whether `Precision::Thorough` would give a different trace.
  bool canBeRefined = false;

  /// Whether the kernel uses a named barrier or an mbarrier.
  bool hasCountingBarriers() const {
    return llvm::any_of(events, [](const Event &event) { return barrierOf(event) != nullptr; });
  }
};

} // namespace gpuproof::prover
