// Decides whether some values of the host make conditions true.
#pragma once

#include "test/host/judge/Search.h"

#include <z3++.h>

namespace gpuproof::host_campaign {

/// Each costs far more than the one before.
enum class Effort : uint8_t { Guess, Search, Solve };

/// Tries likely values, or asks Z3 about bit vectors. It shares nothing with the reader.
class ConditionSolver {
public:
  /// As in a query, an operation that breaks its `NoWrap` makes its condition false.
  Satisfiable check(llvm::ArrayRef<query::Expression> conditions, Valuation known, Effort effort);
  /// It is tried first from now on. The values of a run recur in its launches.
  void suggest(uint64_t value);

private:
  Satisfiable solve(llvm::ArrayRef<const query::Expression *> conditions, Valuation known);

  std::vector<uint64_t> suggestions;
  /// A program with many hard launches leaves some undecided, and does not hold up the campaign.
  int questionsLeft = 30;
  /// Most programs never need it.
  std::optional<z3::context> context;
};

} // namespace gpuproof::host_campaign
