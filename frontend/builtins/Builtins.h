// The meaning of functions that have no body. Each family ignores the calls of the others.
#pragma once

#include "frontend/builtins/Call.h"

namespace gpuproof::frontend {

/// Functions on each lane of floats, under their names in OpenCL, in C and in LLVM.
Lowered lowerFloatFunction(const Call &call);
/// Functions on each lane of integers, under their names in OpenCL.
Lowered lowerIntegerFunction(const Call &call);
/// OpenCL's `convert_*`.
Lowered lowerConversion(const Call &call);
/// OpenCL's functions that combine or choose among lanes.
Lowered lowerVectorFunction(const Call &call);
/// OpenCL's work-item functions, barriers, copies, vector loads and stores, and images.
Lowered lowerOpenClEffect(const Call &call);
/// The last of those.
Lowered lowerImageFunction(const Call &call);
/// OpenCL's atomic functions, old and new.
Lowered lowerOpenClAtomic(const Call &call);
/// LLVM's and NVVM's intrinsics.
Lowered lowerIntrinsic(const Call &call);
/// What our own headers call, and the part of the C library that CUDA offers.
Lowered lowerPrimitive(const Call &call);
/// What our own headers call for barriers, collectives, atomics and copies.
Lowered lowerSyncPrimitive(const Call &call);
/// OpenCL's sub-group and work-group functions.
Lowered lowerOpenClGroupFunction(const Call &call);

/// The Euclidean length of a vector of floats.
ValueId norm(Builder &b, const Scalars &x);

/// Reads one of PTX's special registers, such as `tid.x`.
std::optional<ValueId> readSpecialRegister(Builder &builder, llvm::StringRef name, unsigned width);

} // namespace gpuproof::frontend
