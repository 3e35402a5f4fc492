// The types of the driver's functions that programs look up at run time.
#pragma once

#include "cuda.h"

typedef __typeof__(&cuGetProcAddress) PFN_cuGetProcAddress_v12000;
typedef __typeof__(&cuTensorMapEncodeTiled) PFN_cuTensorMapEncodeTiled_v12000;
typedef __typeof__(&cuTensorMapEncodeIm2col) PFN_cuTensorMapEncodeIm2col_v12000;
typedef __typeof__(&cuTensorMapReplaceAddress) PFN_cuTensorMapReplaceAddress_v12000;

// CUDA 12 also had these.
#define PFN_cuGetProcAddress PFN_cuGetProcAddress_v12000
#define PFN_cuTensorMapEncodeTiled PFN_cuTensorMapEncodeTiled_v12000
#define PFN_cuTensorMapEncodeIm2col PFN_cuTensorMapEncodeIm2col_v12000
#define PFN_cuTensorMapReplaceAddress PFN_cuTensorMapReplaceAddress_v12000
