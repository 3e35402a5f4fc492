// The verdict on one kernel, as data for the reports.
#pragma once

#include "ir/Kernel.h"
#include "result/Sentence.h"
#include "support/Statistics.h"

namespace gpuproof::result {

enum class Verdict : uint8_t { Proved, Bug, Conditional, Unknown };

enum class Severity : uint8_t { Error, Warning, Note };

/// Findings that are about the verifier's reach and not about a fault.
enum class Shortfall : uint8_t { Unsupported, Limit };

using FindingKind = std::variant<ir::Check, Shortfall>;

using Triple = std::array<uint64_t, 3>;

/// A number as the source's type reads it.
using Number = std::variant<int64_t, uint64_t, double, bool, std::nullptr_t>;

struct NamedNumber {
  /// An argument such as `n`, or an element such as `idx[3]`.
  std::string name;
  Number value;
};

struct Iteration {
  Position loop;
  /// Counts from 0.
  uint64_t number;
};

struct WitnessThread {
  Triple thread;
  Triple block;
  /// Outermost loop first.
  std::vector<Iteration> iterations;
};

/// A run that showed the fault in the interpreter.
struct Witness {
  Triple block;
  Triple grid;
  Triple globalOffset;
  std::vector<NamedNumber> arguments;
  /// The buffer elements that the fault needs.
  std::vector<NamedNumber> memory;
  /// What all other input held, such as "zeros". Empty if the kernel reads none.
  std::string otherInput;
  std::vector<WitnessThread> threads;
  /// Where they matter. The first is in blocks.
  std::optional<Triple> cluster = {};
  std::optional<unsigned> subGroupSize = {};
};

struct Call {
  std::string callee;
  Position position;
};

enum class Action : uint8_t {
  Read,
  Write,
  Atomic,
  CopyFrom, ///< An asynchronous copy in flight reads.
  CopyTo,   ///< An asynchronous copy in flight writes.
  Index,
  Assert,
  Barrier,
  StartCopy,
  AwaitCopy,
  Collective, ///< A shuffle, vote or the like.
  Branch,     ///< Parts from the other thread.
  Exit,       ///< Parts from the other thread, and ends.
};

/// What one thread of a witness does.
struct Deed {
  /// An index into `Witness::threads`.
  size_t thread;
  Action action;
};

/// A place in the source with what happens there.
struct Remark {
  Position position;
  std::string message;
  /// The calls that lead here from the kernel, innermost first.
  std::vector<Call> calls = {};
  std::optional<Deed> deed = {};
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

struct Finding {
  FindingKind kind;
  Severity severity;
  /// The headline, such as "read-write race on 'tile[1]'".
  Sentence message;
  /// Where the finding is. Its message, which may be empty, is the label of the source excerpt.
  Remark primary;
  std::vector<Remark> related = {};
  std::optional<Witness> witness = {};
  /// What would mend the fault or help the verifier. May be empty.
  Sentence help = {};
  std::optional<Element> element = {};
  /// Of a replayed finding: its own, then those of the faults that are reported along with it.
  std::vector<Origin> origins = {};
  /// The reason that an `allow` directive gives, if one accepts this finding.
  std::optional<std::string> allowedBecause = {};
  /// Whether a baseline lists it. Filled in by the layer `report`.
  bool isKnown = false;
};

/// Replaces the `length` bytes at a position by `text`.
struct Edit {
  Position position;
  unsigned length;
  std::string text;
};

/// A change to the source that was verified to cure findings and to cause none.
struct Fix {
  /// Such as "insert barrier(CLK_LOCAL_MEM_FENCE)".
  std::string title;
  std::vector<Edit> edits;
  /// Indices into `Result::findings`.
  std::vector<size_t> cures;
};

/// What the user or the host code fixes of a launch.
struct StatedLaunch {
  std::optional<ir::Shape> block;
  std::optional<ir::Shape> grid;
  /// The integer arguments that the host passes as constants.
  std::vector<NamedNumber> arguments;
};

struct Result {
  std::string name;
  Position position;
  Verdict verdict = Verdict::Unknown;
  double seconds = 0;
  /// The checks that the verdict speaks of.
  std::vector<ir::Check> checks = {};
  /// Such as "blocks of 64 threads, any number of blocks".
  std::string launch = {};
  std::vector<Sentence> assumptions = {};
  /// Directives to paste, without the comment's prefix.
  std::vector<std::string> conditions = {};
  std::vector<Finding> findings = {};
  /// Filled in by the layer `fix`. They may all be applied together.
  std::vector<Fix> fixes = {};
  /// Whether a baseline lists all that keeps it from being proved. Filled in by the layer `report`.
  bool isKnown = false;
  Statistics statistics = {};
  /// The calls in the host code that the verdict is about. Empty if it is about any launch.
  std::vector<Position> launchedAt = {};
  StatedLaunch stated = {};
  /// The types of the kernel's parameters.
  std::string signature = {};
  /// What the warnings are about, and the doubts that were not worth a warning beside them.
  std::vector<FindingKind> openKinds = {};
  /// Then a faster machine may find more, or prove more.
  bool ranOutOfTime = false;
  /// The CUDA targets that have this verdict. Filled in by the layer `engine`, as is the next.
  std::vector<std::string> targets = {};
  /// A hash of all that the verdict depends on, but for the time that it was given.
  std::string digest = {};
};

} // namespace gpuproof::result
