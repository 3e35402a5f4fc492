// Gives a kernel its verdict.
#pragma once

#include "result/Result.h"
#include "support/Limits.h"

#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace gpuproof::verify {

using namespace result;

struct Options {
  /// These override the kernel's directives.
  std::optional<ir::Shape> block;
  std::optional<ir::Shape> grid;
  /// Threads of the whole launch, in place of `grid`.
  std::optional<ir::Shape> globalSize;
  std::optional<ir::Shape> globalOffset;
  /// How many sizes the options listed, which is what `get_work_dim` returns.
  std::optional<unsigned> dimensions;

  std::vector<ir::Check> checks = {ir::Check::Race,   ir::Check::Divergence, ir::Check::Async,
                                   ir::Check::Bounds, ir::Check::Assertion,  ir::Check::Coverage};
  bool onlyWithinBlocks = false;
  bool strict = false;
  /// Whether to report the faults of all lines, and not one for each likely cause. A baseline needs
  /// that, or a known fault would hide a new one.
  bool listsEveryFault = false;
  std::optional<unsigned> warpSize;
  /// Of the processor time of the whole process.
  std::chrono::duration<double> timeout = std::chrono::seconds(30);
  Limits limits;
  /// Receives each query that reaches Z3, with its answer and time.
  llvm::raw_ostream *solverLog = nullptr;
};

/// The processor time that runs at ordinary launches may take beyond `Options::timeout`. They are
/// bounded in steps, and mostly end long before.
constexpr std::chrono::duration<double> OrdinaryRunTime{5};

/// Why a kernel gets no verdict.
struct InputError {
  enum class Cause : uint8_t {
    /// What was stated cannot be met: an impossible launch, or preconditions that nothing
    /// satisfies.
    Unsatisfiable,
    Crash,
  };

  Position position;
  std::string message;
  Cause cause = Cause::Unsatisfiable;
};

/// An `unknown` that says what was asked, and has no findings yet.
Result undecided(const ir::Kernel &kernel, const Options &options);

std::variant<Result, InputError> verify(const ir::Kernel &original, const Options &options);

} // namespace gpuproof::verify
