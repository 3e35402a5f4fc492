// What all the work on one kernel shares.
#pragma once

#include "smt/solver/Z3Backend.h"
#include "support/Statistics.h"

namespace gpuproof::smt {

struct Environment {
  /// Each query to Z3 is written to `log`, if there is one.
  explicit Environment(CpuClock::Time deadline = CpuClock::Time::max(),
                       llvm::raw_ostream *log = nullptr)
      : deadline(deadline), log(log), z3(deadline, log) {}

  CpuClock::Time deadline;
  /// Once Z3 has spent so many resource units in vain, it is asked only cursorily. A kernel that is
  /// beyond it thus ends long before the deadline, and in the same way on every machine.
  size_t patience = SIZE_MAX;
  llvm::raw_ostream *log;
  /// Starting Z3 takes longer than most queries do, so it starts once.
  Z3Backend z3;
  Statistics statistics;
};

} // namespace gpuproof::smt
