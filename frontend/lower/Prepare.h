// Rewrites of LLVM IR that make it easier to lower. None of them is an optimisation.
#pragma once

#include "frontend/lower/DeviceCode.h"
#include "frontend/lower/Markers.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace gpuproof::frontend {

/// Afterwards, each function is reducible, has no `switch`, and lists its blocks in source order as
/// far as that puts each before its successors, back edges aside.
void prepare(DeviceCode &code);

/// Narrows each load and store of a whole vector to the lanes that the source names.
void narrowVectorAccesses(llvm::Function &function);

/// Replaces the branches of Clang's array-bounds sanitizer by `Marker::CheckIndex`.
void markBoundsChecks(llvm::Function &function);

/// Marks the back edges of each loop that has no extent in the source with the first and the last
/// location in it. The function's locations then have their order as discriminators.
void markLoopExtents(llvm::Function &function);

void callMarker(llvm::IRBuilderBase &builder, Marker marker,
                llvm::ArrayRef<llvm::Value *> arguments);

} // namespace gpuproof::frontend
