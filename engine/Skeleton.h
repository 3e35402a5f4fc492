// What is left of a query without the arithmetic on its data, which many instances have in common.
#pragma once

#include "query/Query.h"

namespace gpuproof::engine {

/// Replaces each tree of floating-point and opaque operations that steers nothing by an unknown
/// function of the tree's leaves, and drops the names that tell instances apart.
///
/// Each tree is some function of its leaves, and each gets a function of its own. So every run of
/// the query is a run of the skeleton, and a proof of the skeleton is one of the query.
query::Query skeletonOf(query::Query query);

} // namespace gpuproof::engine
