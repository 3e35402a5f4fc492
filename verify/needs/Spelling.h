// Turns a term back into an expression, in the form in which a person would write it.
#pragma once

#include "ir/Kernel.h"
#include "query/Expression.h"
#include "smt/term/Term.h"

#include "llvm/ADT/MapVector.h"

namespace gpuproof::verify {

/// The term or formula must be made of these inputs alone. Its arithmetic is done in 64 bits, and
/// its quotients round towards 0.
query::Expression toExpression(const ir::Kernel &kernel,
                               const llvm::MapVector<smt::Term, query::Input> &inputs,
                               smt::Term term);

} // namespace gpuproof::verify
