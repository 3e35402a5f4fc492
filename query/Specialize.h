// Makes the kernel that the prover and the interpreter work on.
#pragma once

#include "query/Query.h"

namespace gpuproof::query {

/// A copy of the query's kernel in which its launch sizes and assumptions are stated: as `Require`
/// and `Extent` instructions at the entry, as the values of arguments, and as `NoWrap` on exactly
/// the arithmetic that is assumed not to overflow. Objects, parameters and values keep their ids.
ir::Kernel specialize(const Query &query);

/// An `Allocation` claim, as the specialised kernel has it.
struct KnownAllocation {
  const Allocation &claim;
  /// An object whose extent, if it has one, is the bytes from the buffer's pointer on.
  ir::ObjectId standIn;
};

std::optional<KnownAllocation> allocationOf(const Query &query, ir::ObjectId buffer);

} // namespace gpuproof::query
