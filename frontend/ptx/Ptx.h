// Gives PTX its meaning, as inline assembly and as the intrinsics that stand for it.
#pragma once

#include "frontend/builtins/Call.h"

namespace gpuproof::frontend {

/// NVVM's intrinsics for what PTX does beyond arithmetic.
Lowered lowerPtxIntrinsic(const Call &call);

/// Inline PTX, whose text is the call's name. `tiedInputs` has, for each output that is also read,
/// the number of that argument. What is not modelled becomes `Unsupported`.
Scalars lowerAssembly(const Call &call, llvm::ArrayRef<std::optional<unsigned>> tiedInputs);

} // namespace gpuproof::frontend
