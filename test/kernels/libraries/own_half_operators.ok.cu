// A program that turns the toolkit's operators off may define its own.
// expect: proved
#define __CUDA_NO_HALF_OPERATORS__
#include <cuda_fp16.h>

__device__ half operator+(const half &a, const half &b) { return __hadd(a, b); }

// gpuproof: block=32 grid=1
__global__ void twice(half *data) { data[threadIdx.x] = data[threadIdx.x] + data[threadIdx.x]; }
