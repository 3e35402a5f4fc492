// What a CUDA compiler provides with no include. Every CUDA file is compiled behind this header.
//
// A function here has an exact body, or is declared `const` and stands for an unknown function of
// its arguments, or is only declared and makes a kernel that calls it `unknown`. No system header
// is included, and any of them may follow.
#pragma once
#pragma clang system_header

#ifndef __cplusplus
// C is host code, and has only the runtime API.
#include "gpuproof/Runtime.h"
#else
#include "gpuproof/Atomics.h"
#include "gpuproof/CLibrary.h"
#include "gpuproof/Clusters.h"
#include "gpuproof/Conversions.h"
#include "gpuproof/Dpx.h"
#include "gpuproof/Integers.h"
#include "gpuproof/Language.h"
#include "gpuproof/Math.h"
#include "gpuproof/OrderedAtomics.h"
#include "gpuproof/Random.h"
#include "gpuproof/RuntimeTemplates.h"
#include "gpuproof/Surfaces.h"
#include "gpuproof/Textures.h"
#include "gpuproof/Threads.h"
#include "gpuproof/Traits.h"
#include "gpuproof/VectorTypes.h"
#include "gpuproof/Warps.h"

// It takes names such as `length` and `dot`, which a program may want for a variable or a type.
#ifndef GPUPROOF_NO_VECTOR_MATH
#include "gpuproof/VectorMath.h"
#endif
#endif
