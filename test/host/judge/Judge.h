// Holds a launch that a program made against those that were read from its source.
#pragma once

#include "analysis/PointsTo.h"
#include "query/QuerySet.h"
#include "test/host/judge/Conditions.h"
#include "test/host/runtime/Log.h"

namespace gpuproof::host_campaign {

/// From the best to the worst.
enum class Coverage : uint8_t {
  /// All that some `LaunchSpec` claims is true of it.
  Read,
  /// The same, but for what the spec says that it takes for granted: that narrowed arguments fit,
  /// and that pointers whose distance is lost do not overlap.
  Excused,
  /// The solver gave up.
  Undecided,
  /// No spec covers it, and the kernel is verified for any launch.
  Unread,
  /// No verdict would cover it.
  Missed,
};

struct Match {
  Coverage coverage;
  /// The rest is about the spec that covers it.
  bool hasConstantSizes = false;
  /// Whether it gives a size to each buffer that is not null.
  bool hasExtents = false;
  bool hasLostInputs = false;
};

/// A kernel, and what was read of its launches.
struct Subject {
  const ir::Kernel &kernel;
  const query::KnownLaunches &known;
  /// If the program is known to launch it just once, no call can stand for several launches.
  bool hasOneLaunch = false;
  analysis::ObjectSet written = analysis::PointsTo(kernel).written();
};

class Judge {
public:
  /// Says that a value of the host is likely to be this one.
  void suggest(uint64_t value) { solver.suggest(value); }
  Match match(const Subject &subject, const LoggedLaunch &launch);
  /// The launch and all specs, each with the first claim that rules the launch out.
  std::string explain(const Subject &subject, const LoggedLaunch &launch);

private:
  ConditionSolver solver;
};

} // namespace gpuproof::host_campaign
