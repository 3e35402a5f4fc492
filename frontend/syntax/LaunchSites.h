// Finds launches by their tokens, since Clang's tree lacks those that have errors.
#pragma once

#include "frontend/syntax/TokenLog.h"

namespace gpuproof::frontend {

/// The qualified name of what each `<<<` or launch function of the runtime launches, less its
/// template arguments. The last token of each is an identifier.
std::vector<TokenSpan> launchedNamesIn(const TokenLog &tokens);

} // namespace gpuproof::frontend
