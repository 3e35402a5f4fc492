// What one arbitrary thread does, as a list of guarded events in program order.
//
// A loop that is not unrolled appears once, for a symbolic iteration number. Every term is a
// function of the thread's ids and of the iteration numbers of the loops around it, so the second
// thread is the same trace under a substitution, and a term without ids is the same in all threads.
#pragma once

#include "analysis/PointsTo.h"
#include "prover/trace/DataFlow.h"
#include "result/Approximation.h"

#include "llvm/ADT/MapVector.h"

#include <deque>
#include <variant>

namespace gpuproof::prover {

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
  /// iteration have the number after the entry, and that of the exit the number after the end.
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
  /// `term` in the iteration of that number, in the first one, or so many iterations later.
  Term at(Term number, Term term) const { return Substitution(iteration, number)(term); }
  Term atFirst(Term term) const { return at(iteration * 0, term); }
  Term shifted(Integer distance, Term term) const { return at(iteration + distance, term); }
};

constexpr Integer MbarrierBytes = 8;

/// A barrier that counts arrivals: an mbarrier at an offset in an object, or the named barrier
/// (`bar.sync`, `bar.arrive`) with that number.
struct CountingBarrier {
  std::optional<ir::ObjectId> object;
  Term offset;

  Term is(const CountingBarrier &other) const {
    return object == other.object ? equal(offset, other.offset) : offset.pool().truth(false);
  }
};

/// Where a block's unaligned barriers (`barrier.sync 0`) are counted, they have this number.
constexpr Integer UnalignedBarrier = -1;

/// The numbers that stand for OpenCL's events. Each call of a copy has a range of its own in here.
constexpr Interval EventNumbers{twoTo(32), twoTo(62)};

/// Of `async_work_group_copy`, which is complete once a `WaitEvents` lists `event`. The call
/// stands for the whole work-group, so the copy is not even ordered with its caller.
struct EventToken {
  Term event;
  /// The event that the call was given, or 0 if it makes a new one.
  Term given;
};

/// Of `cp.async` and `cp.async.bulk.bulk_group`, which a `WaitGroup` of their thread completes.
struct GroupToken {
  Term group;
  /// The weakest wait that is enough.
  ir::Completion completion;
};

/// Of a copy that is complete when the phase to which it reports its bytes has ended.
struct PhaseToken {
  CountingBarrier mbarrier;
};

/// An asynchronous copy may touch its bytes at any time from its issue, which is its place in the
/// trace, until a wait for its token.
struct AsyncCopy {
  std::variant<EventToken, GroupToken, PhaseToken> token;
  /// That the second thread, if it makes this call too, shares one copy with the first.
  Term isShared;
  /// As `cp.async.bulk` does, which needs a `ProxyFence` after ordinary accesses.
  bool usesAsyncProxy = false;
};

struct PlainAccess {
  std::optional<ir::AccessMode> mode = {};
  /// What a write stores, in pieces of `pieceBytes`. Empty if the pieces differ in size.
  Terms stored = {};
  Integer pieceBytes = 0;
};

struct AtomicAccess {
  ir::Scope scope;
  ir::MemoryOrder order;
  /// The value that it fetches.
  Term old;
  /// Of a fetch-add: what it adds, which is negative for a subtraction.
  Term addend = {};
  /// Of `atomicInc`: the value after which it returns to 0.
  Term limit = {};
  /// What its place holds at launch, if the object's bytes are given.
  Term initial = {};
};

/// What an operation does to the bytes of its mbarrier, so that a use which does not follow
/// `mbarrier.init` is a race.
struct MbarrierAccess {
  bool isInit;
};

struct Access {
  ir::ObjectId object;
  /// In an image, x + 2^34 y + 2^68 z. Of a copy with no fixed size, that of any one element.
  Term offset;
  Integer bytes;
  bool writes;
  std::variant<PlainAccess, AtomicAccess, AsyncCopy, MbarrierAccess> kind;
  /// The rank in the cluster of the block whose memory it is. Null for the thread's own block.
  Term owner = {};

  template <typename T> const T *as() const { return std::get_if<T>(&kind); }
  bool is(ir::AccessMode mode) const {
    return as<PlainAccess>() != nullptr && as<PlainAccess>()->mode == mode;
  }
  /// Towards which threads it is atomic, if any.
  std::optional<ir::Scope> atomicScope() const {
    if (const auto *atomic = as<AtomicAccess>())
      return atomic->scope;
    const auto *use = as<MbarrierAccess>();
    return use != nullptr && !use->isInit ? std::optional(ir::Scope::Block) : std::nullopt;
  }
};

/// The call of a copy. Its read and its write follow as accesses.
struct IssueCopy {
  AsyncCopy copy;
  /// That it must be complete before its block exits.
  Term mustComplete;
  Term hasZeroStride;
};

/// `wait_group_events`.
struct WaitEvents {
  Terms events;
};

/// Where an object is given its size.
struct Extent {
  ir::ObjectId object;
};

/// The threads that a barrier or collective names.
struct Participants {
  ir::GroupKind kind;
  /// That it names the second thread, which is in the same block unless the group is larger.
  Term names;
  Term namesCaller;
  /// Of a group within a block: its mask or size, and the size of the aligned run that holds it.
  Term members = {};
  Term reach = {};
  /// All who are named came to the same iteration of this loop as the caller.
  const RolledLoop *formedIn = nullptr;

  bool excusesExits() const { return kind == ir::GroupKind::Lanes || kind == ir::GroupKind::Tile; }
};

/// Pairs by instruction and iteration, as `__syncthreads`, `__syncwarp` and `barrier` do.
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

/// `fence.proxy.async`, or in OpenCL a fence on images.
struct ProxyFence {};

/// `cp.async.wait_group` and `cp.async.bulk.wait_group`.
struct WaitGroup {
  /// The first that it does not wait for.
  Term group;
  ir::Completion completion;
};

/// `mbarrier.init`.
struct MbarrierInit {
  CountingBarrier barrier;
  Term arrivals;
};

/// `mbarrier.arrive`, `mbarrier.expect_tx`, `bar.arrive`, and the first half of `bar.sync`.
struct Arrival {
  CountingBarrier barrier;
  Term arrivals;
  /// That the phase is to expect.
  Term bytes;
  /// At an mbarrier: what the call gives, a literal on one unknown bit.
  Term parity = {};
  /// At a named barrier: how many arrivals end the round.
  Term threads = {};
  bool mayComplete = true;
};

/// The issue of a copy that will perform a `complete_tx` of so many bytes on an mbarrier.
struct CompleteTx {
  CountingBarrier barrier;
  Term bytes;
  bool isCooperative;
};

/// A loop on `mbarrier.try_wait` or `mbarrier.test_wait`, and the second half of `bar.sync`.
struct WaitPhase {
  CountingBarrier barrier;
  /// Null at a named barrier, where the wait is for the round of the last arrival.
  Term parity;
};

/// What one thread must keep to, such as a `CheckIndex` or an `Assert`.
struct SafetyCondition {
  ir::Check check;
  Term holds;
};

/// A `CheckAlignment`.
struct AlignedAddress {
  ir::ObjectId object;
  Term offset;
  Integer bytes;
};

/// A `CheckOverflow` that ranges alone do not settle.
struct ExactValue {
  /// Null if its formula is too large.
  Term value;
  Interval type;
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
  /// How many points come before it in the trace at which threads may synchronise.
  unsigned epoch;
  std::variant<Access, Barrier, Collective, IssueCopy, WaitEvents, Fence, ProxyFence, WaitGroup,
               MbarrierInit, Arrival, CompleteTx, WaitPhase, Extent, SafetyCondition,
               AlignedAddress, ExactValue, Unmodelled>
      action;

  template <typename T> const T *as() const { return std::get_if<T>(&action); }
};

/// The counting barrier that an event uses, if it does.
inline const CountingBarrier *barrierOf(const Event &event) {
  return std::visit(
      [](const auto &action) -> const CountingBarrier * {
        if constexpr (requires { action.barrier; })
          return &action.barrier;
        return nullptr;
      },
      event.action);
}

/// Of an event that is known to be an access.
inline const Access &accessOf(const Event &event) { return std::get<Access>(event.action); }

/// Null unless the event is an access of that kind.
template <typename T> const T *accessAs(const Event &event) {
  return event.as<Access>() != nullptr ? accessOf(event).as<T>() : nullptr;
}

/// Null unless the event is the issue or an access of a copy with that kind of token.
template <typename T> const T *tokenOf(const Event &event) {
  const auto *issue = event.as<IssueCopy>();
  const AsyncCopy *copy = issue != nullptr ? &issue->copy : accessAs<AsyncCopy>(event);
  return copy != nullptr ? std::get_if<T>(&copy->token) : nullptr;
}

/// That the first thread's access and the second's have a byte in common, if one block owns both.
inline Term overlap(const Access &a, const Access &b, Substitution &second) {
  return within(a.offset - second(b.offset), {1 - a.bytes, b.bytes - 1});
}

/// That a thread comes to a block of the kernel.
struct Visit {
  ir::BlockId block;
  Term guard;
  const RolledLoop *loop;
};

/// Holds from its sequence number on, in each iteration of `loop` that is reached.
struct Fact {
  enum class Source : uint8_t {
    /// True of every run.
    Semantics,
    /// An `Assume`, or that a `Trap` was not reached.
    Assumption,
    NoWrap,
    /// True of every run, and seldom needed, such as what a load sees of earlier stores.
    Auxiliary,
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

using result::Approximation;

/// One approximation, with what it is about.
struct Approximated {
  Approximation kind;
  /// Empty for a function that serves many instructions.
  std::optional<ir::LocationId> location = {};
  std::optional<ir::ObjectId> object = {};
};

/// One execution of an instruction whose `NoWrap` was needed.
struct AssumedFit {
  ir::ValueId instruction;
  Term guard;
  const RolledLoop *loop;
  /// Just before the fact that it fits.
  SequenceNumber sequence;
  ExactValue exact;
};

struct Trace {
  Trace(TermPool &pool, const ir::Kernel &kernel, const Domain &domain)
      : launch(pool, kernel, domain), precondition(pool.truth(true)), sizes(kernel.objects.size()),
        halos(kernel.objects.size()), addresses(kernel.objects.size()) {}

  Launch launch;
  Term precondition;
  /// In bytes, where known.
  ir::Table<ir::ObjectId, Term> sizes;
  /// The bytes before an object's start, where a `halo` directive gives them.
  ir::Table<ir::ObjectId, Term> halos;
  /// Where the kernel reads an object's address as a number.
  ir::Table<ir::ObjectId, Term> addresses;
  /// The objects whose contents the memory model does not follow: a load of one gives any value.
  analysis::ObjectSet untracked;
  std::vector<Event> events;
  std::vector<Fact> facts;
  std::vector<Visit> visits;
  ir::Table<flow::NodeId, flow::Node> dataFlow;
  std::deque<RolledLoop> loops;
  llvm::DenseMap<const Symbol *, Contents> contents;
  /// The functions from iteration numbers to the new events of copies.
  llvm::MapVector<ir::ValueId, const Symbol *> newEvents;

  /// What each symbol stands for that is neither an input nor an id.
  llvm::DenseMap<const Symbol *, Approximated> approximations;
  /// The places in `events` of the fences and atomics that release.
  std::vector<std::pair<size_t, Approximated>> releases;

  std::vector<AssumedFit> assumedNotToWrap;
  /// Instructions whose `NoWrap` was dropped because they overflow in the smallest launch.
  std::vector<ir::ValueId> takenToWrap;
  /// Whether `Precision::Thorough` would give a different trace.
  bool canBeRefined = false;

  /// Records that `symbol` stands for a value which is not known exactly, and gives it back.
  const Symbol *approximate(const Approximated &what, const Symbol *symbol) {
    approximations.try_emplace(symbol, what);
    return symbol;
  }
  size_t positionOf(const Event &event) const {
    assert(&event >= events.data() && &event < events.data() + events.size());
    return &event - events.data();
  }
  std::vector<const Event *> accessesTo(ir::ObjectId object) const {
    std::vector<const Event *> accesses;
    for (const Event &event : events)
      if (event.as<Access>() != nullptr && accessOf(event).object == object)
        accesses.push_back(&event);
    return accesses;
  }
  /// What the object held at launch under the access. Null unless that is given or mentioned.
  Term contentsAtLaunch(const Access &access) const {
    if (const auto *atomic = access.as<AtomicAccess>(); atomic != nullptr && atomic->initial)
      return atomic->initial;
    for (const auto &[symbol, of] : contents)
      if (of.object == access.object && of.isAtLaunch && Integer{of.bytes} == access.bytes)
        return access.offset.pool().apply(symbol, {access.offset});
    return {};
  }
  /// Whether the kernel uses a named barrier or an mbarrier.
  bool hasCountingBarriers() const {
    return llvm::any_of(events, [](const Event &event) { return barrierOf(event) != nullptr; });
  }
};

} // namespace gpuproof::prover
