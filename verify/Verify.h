// Gives a kernel its verdict.
#pragma once

#include "query/Query.h"
#include "result/Result.h"
#include "support/Limits.h"

#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace gpuproof::verify {

using namespace result;

/// How to work on a query.
struct Options {
  /// Whether to report the faults of all lines, and not one for each likely cause. A baseline needs
  /// that, or a known fault would hide a new one.
  bool listsEveryFault = false;

  /// Of the processor time of the whole process.
  std::chrono::duration<double> timeout = std::chrono::seconds(30);
  Limits limits;
  /// Receives each query that reaches Z3, with its answer and time.
  llvm::raw_ostream *solverLog = nullptr;
  /// Receives each trace that the refinement loop builds.
  llvm::raw_ostream *traceLog = nullptr;
  /// Receives a line for each stage and attempt.
  llvm::raw_ostream *log = nullptr;
};

/// The processor time that runs at ordinary launches may take beyond `Options::timeout`. They are
/// bounded in steps, and mostly end long before.
constexpr std::chrono::duration<double> OrdinaryRunTime{5};
/// The same for the checks of overflow, alignment and footprints, which come last.
constexpr std::chrono::duration<double> NeedsTime{2};

/// An `unknown` that says what was asked, and has no findings yet.
Result undecided(const query::Query &query);

std::variant<Result, InputError> verify(const query::Query &query, const Options &options);

} // namespace gpuproof::verify
