// The need that a size which the host divides into blocks is not negative.
#pragma once

#include "verify/Verify.h"

namespace gpuproof::verify {

/// A signed quotient shows by itself that its dividend is positive, since no grid is empty. An
/// unsigned one does not, nor one that a remainder rounds up. Assumes it of such arguments.
std::optional<Need> assumeGridSizesNotNegative(query::Query &query);

} // namespace gpuproof::verify
