// Follows the built-in headers in a C++ file, which NVCC leaves to the host's compiler.
#pragma clang system_header

#include "HostView.h"

#undef __CUDACC__
#undef __NVCC__
#undef __CUDACC_EXTENDED_LAMBDA__
