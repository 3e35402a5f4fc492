// What all the work on one kernel shares.
#pragma once

#include "smt/solver/Z3Backend.h"
#include "support/Limits.h"
#include "support/Statistics.h"

namespace gpuproof::smt {

struct Environment {
  /// Each query to Z3 is written to `log`, if there is one.
  explicit Environment(CpuClock::Time deadline = CpuClock::Time::max(), Limits limits = {},
                       llvm::raw_ostream *log = nullptr)
      : deadline(deadline), limits(std::move(limits)), log(log), z3(deadline, log) {}

  /// Notes that work was cut short by this limit.
  void record(Limit limit) { statistics.limitsReached.insert(limit); }
  /// Whether `amount` is more than the limit allows, which is then recorded.
  bool exceeds(Limit limit, uint64_t amount) {
    if (amount <= limits[limit])
      return false;
    record(limit);
    return true;
  }

  /// The first of the items, as many as the limit allows.
  template <typename List> List atMost(Limit limit, List items) {
    if (exceeds(limit, items.size()))
      items.resize(limits[limit]);
    return items;
  }

  CpuClock::Time deadline;
  const Limits limits;
  /// Once Z3 has spent so many resource units in vain, it is asked with minimal effort only. A
  /// kernel that is beyond it thus ends long before the deadline, and alike on every machine.
  size_t wasteBudget = SIZE_MAX;
  llvm::raw_ostream *log;
  /// Starting Z3 takes longer than most queries do, so it starts once.
  Z3Backend z3;
  Statistics statistics;
};

} // namespace gpuproof::smt
