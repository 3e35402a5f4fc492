// One thing that the verifier found in a kernel, as data. report/messages puts it into words.
#pragma once

#include "result/Advice.h"
#include "result/Problem.h"
#include <llvm/ADT/STLExtras.h>

namespace gpuproof::result {

enum class Severity : uint8_t { Error, Warning, Note };

/// Findings that are about the verifier's reach and not about a fault.
enum class Incompleteness : uint8_t { Unsupported, Limit };

using FindingKind = std::variant<ir::Check, Incompleteness>;

enum class Operation : uint8_t {
  Access,
  WarpAccess, ///< A thread's share of a matrix that its whole warp accesses.
  Atomic,
  Index,
  Assert,
  WorkGroupCopy,
  AsyncCopy,
  WaitForCopy,
  Barrier,
  NamedBarrier,
  MbarrierInit,
  MbarrierArrive,
  MbarrierWait,
  Broadcast,
  Shuffle,
  Vote,
  Match,
  Scan,
  Collective, ///< Any other.
  Branch,     ///< Parts from the other thread.
  Exit,       ///< Parts from the other thread, and ends.
};

/// What one thread of a witness does.
struct Step {
  /// An index into `Witness::threads`.
  size_t thread;
  Operation operation;
  /// Of an access or a copy.
  bool writes = false;

  bool isCopy() const {
    return operation == Operation::WorkGroupCopy || operation == Operation::AsyncCopy;
  }
};

struct Call {
  std::string callee;
  Position position;
};

/// A place in the source that a finding points at.
struct Site {
  Position position;
  /// The calls that lead here from the kernel, innermost first.
  std::vector<Call> calls = {};
  std::optional<Step> step = {};
};

/// The memory that a fault is about.
struct Element {
  /// Such as `tile[3][5].x`.
  std::string name;
  /// The array around it, such as `tile[3]`. Empty for a scalar or a pixel.
  std::string array = {};
  int64_t index = 0;
  std::optional<int64_t> length = {};
};

/// The operations that make a fault what it is, whichever run shows it, and the calls that lead to
/// them. Baselines hold their text, so what is listed here must not change between releases.
struct Origin {
  std::vector<Position> positions;
};

/// The names of two pointer arguments that are the same pointer.
struct Alias {
  std::string argument;
  std::string other;
};

struct Finding {
  FindingKind kind;
  Severity severity;
  Problem problem;
  Site primary;
  std::vector<Site> related = {};
  std::optional<Witness> witness = {};
  std::vector<Advice> advice = {UsualRemedy()};
  std::optional<Element> element = {};
  /// Of a replayed finding: its own, then those of the faults that are reported along with it.
  std::vector<Origin> origins = {};
  /// Those that it needs, out of what the `alias` directives permit.
  std::vector<Alias> aliases = {};
  /// The reason that an `allow` directive gives, if one accepts this finding.
  std::optional<std::string> allowedBecause = {};

  auto sites() const { return llvm::concat<const Site>(llvm::ArrayRef(primary), related); }
};

/// The warning that the kernel at `position` is not proved because of a limit.
inline Finding limitFinding(const Position &position, LimitHit limit) {
  return {Incompleteness::Limit, Severity::Warning, limit, {position}};
}

} // namespace gpuproof::result
