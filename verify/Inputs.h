// Which of a kernel's inputs the user constrains.
#pragma once

#include "ir/Kernel.h"
#include "llvm/ADT/DenseSet.h"

namespace gpuproof::verify {

/// The arguments that a precondition of the user's mentions.
llvm::DenseSet<ir::ParameterId> argumentsInPreconditions(const ir::Kernel &kernel);

} // namespace gpuproof::verify
