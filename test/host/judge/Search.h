// Looks for values of the host that make conditions true, by trying them.
#pragma once

#include "query/Expression.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpuproof::host_campaign {

enum class Satisfiable : uint8_t { Yes, No, Undecided };

/// Empty for a value of the host.
using Valuation = llvm::function_ref<std::optional<uint64_t>(const query::Input &)>;

bool mentions(const query::Expression &expression, ir::ParameterId parameter);

struct Found {
  /// `No` only if a condition is false whatever the values are.
  Satisfiable answer;
  std::vector<uint64_t> values = {};
};

/// Tries what equations call for, the suggestions, and then small numbers, up to `tries` in all.
Found search(llvm::ArrayRef<const query::Expression *> conditions, Valuation known,
             llvm::ArrayRef<uint64_t> suggestions, size_t tries);

} // namespace gpuproof::host_campaign
