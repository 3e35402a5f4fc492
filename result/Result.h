// The verdict on one kernel, as the verifier gives it and the cache stores it.
#pragma once

#include "ir/Condition.h"
#include "result/Assumption.h"
#include "result/Finding.h"
#include "result/Need.h"
#include "support/Statistics.h"

#include <map>

namespace gpuproof::result {

enum class Verdict : uint8_t { Proved, Bug, Conditional, Unknown };

/// The sizes that a verdict is about.
struct Launch {
  ir::Shape block;
  ir::Shape grid;
};

/// What the user or the host code fixes of a launch.
struct StatedLaunch {
  std::optional<ir::Shape> block;
  std::optional<ir::Shape> grid;
  /// The integer arguments that the host passes as constants.
  std::vector<NamedNumber> arguments;
  /// What a PyTorch extension calls its other arguments, by their names in the kernel.
  std::map<std::string, std::string> namesInHost = {};
};

struct Result {
  std::string name;
  Position position;
  Verdict verdict = Verdict::Unknown;
  double seconds = 0;
  /// The checks that the verdict speaks of.
  std::vector<ir::Check> checks = {};
  /// Empty if the verifier's process had to be ended.
  std::optional<Launch> launch = {};
  std::vector<Assumption> assumptions = {};
  /// Directives to paste, without the comment's prefix.
  std::vector<std::string> conditions = {};
  std::vector<Finding> findings = {};
  Statistics statistics = {};
  /// The calls in the host code that the verdict is about. Empty if it is about any launch.
  std::vector<Position> launchedAt = {};
  StatedLaunch stated = {};
  /// The types of the kernel's parameters.
  std::string signature = {};
  /// What the warnings are about, and the open obligations that got no warning beside them.
  std::vector<FindingKind> openKinds = {};
  /// Then a faster machine may find more, or prove more.
  bool ranOutOfTime = false;
  /// Of a proof, conditional or not.
  std::vector<Need> needs = {};
  /// What `conditions` says, if that may suit other instances of the template too.
  ir::Conditions reusableConditions = {};
};

/// Why a kernel gets no verdict.
struct InputError {
  /// All but `Crash` say that what was stated cannot be met.
  enum class Cause : uint8_t {
    PartialBlock,
    PartialCluster,
    TooManyThreads,
    NothingRuns,
    Preconditions,
    Crash
  };

  Position position;
  std::string kernel;
  Cause cause;
  /// What the system says of a crash.
  std::string detail = {};
};

} // namespace gpuproof::result
