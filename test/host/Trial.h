// Runs one program, reads it with gpuproof, and compares the two.
#pragma once

#include "test/host/generate/Program.h"

#include <filesystem>

namespace gpuproof::host_campaign {

enum class Failure : uint8_t {
  None,
  /// A launch is not among those that were read.
  Missed,
  /// gpuproof reports an error, or does not find a kernel.
  Rejected,
  Crash,
  /// It does not compile or run natively, which is the generator's fault.
  Broken,
};

/// Numbers of launches.
struct Counts {
  double made = 0;
  /// Those that a spec covers.
  double read = 0;
  double excused = 0;
  double undecided = 0;
  double withConstantSizes = 0;
  double withExtents = 0;
  double withNothingLost = 0;

  void add(const Counts &other, double weight);
  void serialize(auto &archive) {
    archive(made, read, excused, undecided, withConstantSizes, withExtents, withNothingLost);
  }
};

/// What counts as `Missed` too, for finding out where facts are dropped.
enum class Demand : uint8_t { Nothing, Read, ConstantSizes, Extents };

struct Trial {
  Failure failure = Failure::None;
  std::string detail = {};
  Counts counts = {};
  double secondsReading = 0;
  double secondsJudging = 0;

  void serialize(auto &archive) {
    archive(failure, detail, counts, secondsReading, secondsJudging);
  }
};

/// The program is at `index` in the executable. Its sources are written beside that.
Trial tryProgram(const Program &program, const std::filesystem::path &executable, size_t index,
                 Demand demand);

} // namespace gpuproof::host_campaign
