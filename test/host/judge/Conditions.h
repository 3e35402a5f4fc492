// Decides whether some values of the host make conditions true.
#pragma once

#include "query/Expression.h"

#include "llvm/ADT/ArrayRef.h"

#include <z3++.h>

namespace gpuproof::host_campaign {

enum class Satisfiable : uint8_t { Yes, No, Undecided };

/// Empty for an input that may have any value.
using Valuation = llvm::function_ref<std::optional<uint64_t>(const query::Input &)>;

bool mentions(const query::Expression &expression,
              llvm::function_ref<bool(const query::Input &)> isSought);

/// It asks Z3 about bit vectors, and shares nothing with the prover or the reader.
class ConditionSolver {
public:
  /// As in a query, an operation that breaks its `NoWrap` makes the whole condition false.
  Satisfiable check(llvm::ArrayRef<query::Expression> conditions, Valuation known);

private:
  /// Most programs never need it.
  std::optional<z3::context> context;
};

} // namespace gpuproof::host_campaign
