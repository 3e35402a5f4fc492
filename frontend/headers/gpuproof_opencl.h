// What OpenCL drivers provide beyond Clang's own header.
#pragma once
#pragma clang system_header

#include "gpuproof_opencl_groups.h"

// The atomic counters of cl_ext_atomic_counters_32 and _64, which the host backs with a buffer.
typedef volatile __global unsigned int *counter32_t;
typedef volatile __global unsigned long *counter64_t;

// The device has every extension that Clang knows, Intel's sub-groups among them, and this one.
#define cl_intel_required_subgroup_size 1
