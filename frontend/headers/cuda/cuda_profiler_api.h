// Control of the profiler from host code.
#pragma once

#include "gpuproof_cuda.h"

__GPUPROOF_BEGIN_C
cudaError_t cudaProfilerStart(), cudaProfilerStop();
__GPUPROOF_END_C
