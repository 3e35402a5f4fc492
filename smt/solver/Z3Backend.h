// The one place that talks to Z3.
#pragma once

#include "smt/solver/Model.h"
#include "support/CpuClock.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace gpuproof::smt {

enum class Theory : uint8_t {
  /// Products, quotients, remainders and bit operations are uninterpreted.
  Linear,
  /// As `Linear`, but with real products.
  NonLinear,
  /// Exact: each term is a bit vector that is wide enough for its range.
  BitVectors,
};

class Z3Backend {
public:
  /// A check that is under way at the deadline gives up. Each is written to `log` in SMT-LIB.
  explicit Z3Backend(CpuClock::Time deadline, llvm::raw_ostream *log = nullptr);
  ~Z3Backend();

  /// Gives up after `effort` of Z3's resource units, which unlike time repeat from run to run.
  Answer check(Term formula, Theory theory, unsigned effort);
  /// The units that the last check took.
  size_t lastCost() const { return cost; }

private:
  struct Session;
  CpuClock::Time deadline;
  llvm::raw_ostream *log;
  std::unique_ptr<Session> session;
  size_t cost = 0;
};

} // namespace gpuproof::smt
