// Runs a kernel on concrete values and reports the faults that the run shows.
#pragma once

#include "ir/Kernel.h"
#include "result/Causes.h"
#include "support/CpuClock.h"

#include <functional>
#include <map>

namespace gpuproof::interpreter {

using Triple = std::array<uint64_t, 3>;

struct ThreadName {
  Triple block = {};
  Triple thread = {};
  auto operator<=>(const ThreadName &) const = default;
};

/// Bytes that memory holds at launch, in every instance of the object.
struct Cell {
  ir::ObjectId object;
  int64_t offset;
  unsigned bytes;
  uint64_t value;
};

/// A buffer in which each scalar of so many bytes holds one value at launch, but for its cells.
struct UniformBuffer {
  ir::ObjectId object;
  unsigned bytes;
  uint64_t value;
};

/// A buffer has nothing before its start, and perhaps a known size.
struct Allocation {
  ir::ObjectId object;
  std::optional<int64_t> bytes = {};
};

using result::Fill;

struct Scenario {
  Triple blockSize = {1, 1, 1};
  Triple gridSize = {1, 1, 1};
  Triple globalOffset = {};
  unsigned dimensions = 1;
  /// In blocks.
  Triple clusterSize = {1, 1, 1};
  unsigned subGroupSize = ir::WarpLanes;
  ir::Table<ir::ParameterId, uint64_t> arguments;
  std::vector<ir::ObjectId> nullArguments;
  std::vector<Cell> cells;
  Fill fill = Fill::Zeros;
  uint64_t seed = 0;
  /// Whether the fill also gives what no host can set: `Havoc` values, and shared and private
  /// memory before its first write. If not, they are unknown.
  bool fillsUnset = true;
  /// The clusters of these threads run, in this order, and within each these threads go first. That
  /// is the start of a valid schedule of the whole launch. If empty, all blocks run. So they do for
  /// a grid barrier, unless the grid is too large, which is an obstacle.
  std::vector<ThreadName> focus;
  /// Whether threads take turns after each access. Otherwise each runs on until it has to wait.
  bool interleaves = false;
  /// Of two for one object, the later counts.
  std::vector<UniformBuffer> uniform = {};
  /// If there are any, the run computes only what steers the threads, and of the reads that steer
  /// nothing it makes only those of these objects. Threads that are not in focus may skip even
  /// those. That shows fewer faults, and none that the whole run lacks.
  std::vector<ir::ObjectId> watched = {};
};

/// One execution of an instruction.
struct Step {
  ir::ValueId instruction;
  ThreadName thread;
  /// For each loop around the instruction, outermost first, counting from 0.
  std::vector<std::pair<ir::LoopId, uint64_t>> iterations;
  /// Of an access.
  bool writes = false;
};

/// Bytes of an object or, in an image, the pixel (offset, y, z).
struct Place {
  ir::ObjectId object;
  int64_t offset;
  uint64_t bytes;
  int32_t y = 0;
  int32_t z = 0;
};

/// Two unordered accesses to `place`, in the order in which they ran. Either may be a copy.
struct Race {
  enum class Cause : uint8_t {
    Unordered,
    InFlight,     ///< The first is a copy that no wait has completed.
    NoProxyFence, ///< The second is a bulk copy, and nothing else is missing.
    NonCoherent,  ///< The second is a read that no write of the launch reaches.
    NoImageFence, ///< The second reads a pixel that its own thread wrote.
  };
  Step first;
  Step second;
  Place place;
  Cause cause = Cause::Unordered;
};

/// `arrived` waits for its group, and `other` does not join it. With `OutsideMask` they are the
/// same.
struct Divergence {
  using Cause = result::DivergenceCause;
  Cause cause;
  Step arrived;
  ThreadName other;
  /// Where `other` is instead, unless it has exited.
  std::optional<Step> otherStep;
  /// The branch at which the two threads parted, if known.
  std::optional<ir::BlockId> branch;
  /// The `members` of each, where they have them.
  uint32_t members = 0;
  uint32_t otherMembers = 0;
};

/// No thread of a cluster can go on, and this one waits for a named barrier or an mbarrier.
struct Deadlock {
  Step waiting;
  /// What the round or phase lacks. Bytes are negative if more have come than were expected.
  uint32_t arrivals;
  int64_t bytes;
  /// A thread that waits at something else, if there is one.
  std::optional<Step> other;
};

/// An access to the shared memory of another block that may not be there.
struct AbsentPeer {
  using Cause = result::AbsenceCause;
  Cause cause;
  Step access;
  Place place;
  /// Unless it is outside the cluster.
  Triple owner = {};
};

/// An access outside its object.
struct OutOfBounds {
  Step access;
  Place place;
  /// Empty if only the object's start is known.
  std::optional<int64_t> objectBytes;
};

/// A failed `CheckIndex`.
struct BadIndex {
  Step check;
  int64_t index;
  uint64_t length;
  /// The start of the array, if the check names it.
  std::optional<Place> array;
};

/// A failed `CheckOverflow`.
struct Overflow {
  Step check;
  int64_t left;
  int64_t right;
};

/// A failed `CheckAlignment`. The place is as long as the alignment.
struct Misaligned {
  Step check;
  Place place;
};

struct FailedAssertion {
  Step assertion;
};

/// A failed `CheckOperand`.
struct BadOperand {
  Step check;
  ir::Rule rule;
  uint64_t operand;
};

struct AsyncMisuse {
  using Cause = result::MisuseCause;
  Cause cause;
  Step step;
};

/// An element of a `covers` buffer with no write or with two. Only a run of all blocks shows the
/// former.
struct BadCoverage {
  Place place;
  std::vector<Step> writes;
};

/// A value that nothing wrote has come to where it matters.
struct UndefinedUse {
  using Cause = result::UndefinedCause;
  Cause cause;
  /// The access, shuffle or `Undefined` that gave it.
  Step source;
  /// Of an access.
  std::optional<Place> place;
  /// Of a shuffle.
  std::optional<uint32_t> lane;
  result::Sink sink;
  /// Its instruction is the condition, if the sink is a branch.
  Step use;
  ir::LocationId useLocation;
};

using Fault =
    std::variant<Race, Divergence, OutOfBounds, BadIndex, FailedAssertion, AsyncMisuse, BadCoverage,
                 Deadlock, AbsentPeer, BadOperand, UndefinedUse, Overflow, Misaligned>;

/// Why a run, or part of it, could not go on.
struct Obstacle {
  using Cause = result::ObstacleCause;
  Cause cause;
  std::optional<ir::ValueId> instruction;
};

struct Options {
  /// Threads of one warp of this size run in lock step.
  std::optional<unsigned> warpSize;
  /// Two writes of the same value race too, and a return before a barrier is a divergence.
  bool strict = false;
  /// Barriers at which any exit counts as arriving.
  std::vector<ir::ValueId> forgivingBarriers;
  /// For buffers whose size the kernel does not state.
  std::vector<Allocation> allocations;
  /// Instructions to execute, over all threads.
  uint64_t steps = 20'000'000;
  CpuClock::Time deadline = CpuClock::Time::max();
  /// Asked about each new fault. The run ends soon after the first yes.
  std::function<bool(const Fault &)> isWanted;
  /// Whether to fill in `Outcome::memory`.
  bool keepsMemory = false;
};

/// What a run knew of one object.
struct Contents {
  /// Each is empty where it is unknown.
  struct Byte {
    std::optional<uint8_t> atLaunch;
    std::optional<uint8_t> atEnd;
  };

  /// In bytes, if the declaration or an extent gives it.
  std::optional<int64_t> size;
  /// By offset, those that the run touched and some around them. Only of memory that all blocks
  /// share.
  std::map<int64_t, Byte> bytes;
};

struct Outcome {
  /// The first fault of each instruction or pair of instructions; a pair may race both within a
  /// block and between blocks. All are real whatever the obstacle: after a broken assumption
  /// there are none.
  std::vector<Fault> faults;
  std::optional<Obstacle> obstacle;
  ir::Table<ir::ObjectId, Contents> memory = {};
  uint64_t steps = 0;

  bool ranOutOfSteps() const { return obstacle && obstacle->cause == Obstacle::Cause::OutOfSteps; }
};

Outcome run(const ir::Kernel &kernel, const Scenario &scenario, const Options &options);

/// The instructions whose `NoWrap` promise breaks when each thread in focus runs alone for at most
/// `steps` instructions, passing barriers at once and ignoring faults and other assumptions.
std::vector<ir::ValueId> findOverflows(const ir::Kernel &kernel, const Scenario &scenario,
                                       uint64_t steps);

} // namespace gpuproof::interpreter
