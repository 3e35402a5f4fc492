// Makes the checks of overflow and alignment explicit in a kernel. These are steps of `specialize`.
#pragma once

#include "ir/Builder.h"

namespace gpuproof::query {

/// Puts a `CheckOverflow` before each signed operation of the index arithmetic, and wherever an
/// unsigned sum or product, or a narrowed value, is read as an index. The kernel must still have
/// the `NoWrap` marks of its source.
void addOverflowChecks(ir::Builder &builder);

/// Puts a `CheckAlignment` before each access and copy.
void addAlignmentChecks(ir::Builder &builder);

/// Takes out those that the front end has made for libraries.
void removeAlignmentChecks(ir::Kernel &kernel);

} // namespace gpuproof::query
