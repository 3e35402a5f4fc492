// Marks the arithmetic that a query assumes not to overflow. These are steps of `specialize`.
#pragma once

#include "ir/Builder.h"

namespace gpuproof::query {

/// Leaves `NoWrap` on exactly what the claim `NoOverflow` covers.
void markDefaultNoOverflow(ir::Builder &builder);

/// Treats the arithmetic on the way to a branch, or to an address in an object that has `noWrap`,
/// as signed arithmetic is treated by default. A difference below 0 is thus no overflow, and still
/// wraps where it is read as unsigned. The preconditions that this takes get the given origin.
void markNoWrapIndices(ir::Builder &builder, ir::Origin origin);

/// Does the same for the index arithmetic that is made of ids and arguments alone, as far as it is
/// among the first `sourceValues` values and at none of these locations.
void markUnsignedIndices(ir::Builder &builder, size_t sourceValues,
                         llvm::ArrayRef<ir::LocationId> exceptions);

} // namespace gpuproof::query
