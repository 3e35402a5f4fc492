// Which of the caller's inputs a fault depends on, and how to rule them out. Its culprits are the
// two addresses of a race, or else one address, index or condition.
#pragma once

#include "query/Query.h"
#include "verify/findings/Witness.h"

namespace gpuproof::verify {

/// For a fault at an index or condition that comes from an atomic or from an input buffer.
std::optional<Sentence> dataHelp(const analysis::Facts &facts,
                                 llvm::ArrayRef<ir::ValueId> culprits);

/// For one that comes from arguments that neither the user nor the host pins down, or, if it is
/// about one access, from a grid whose size is open.
std::optional<std::string> argumentHelp(const analysis::Facts &facts, const query::Query &query,
                                        llvm::ArrayRef<ir::ValueId> culprits);

/// The arguments that a precondition of the user's mentions.
llvm::DenseSet<ir::ParameterId> argumentsInPreconditions(const ir::Kernel &kernel);

} // namespace gpuproof::verify
