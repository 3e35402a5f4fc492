// The source sees NVCC with GCC, before and after the headers that must see Clang.
// expect: proved
#if defined __clang__ || defined __CUDA__ || defined __NVPTX__ || __GNUC__ != 12 || !__NVCC__
#error "not NVCC"
#endif
#include <cuda_bf16.h>
#include <math.h>
#include <stdlib.h>
#include <sys/time.h>
#if defined __clang__ || __GNUC__ != 12 || CUDART_VERSION != 13000
#error "not NVCC"
#endif

#ifdef __CUDA_BF16_TYPES_EXIST__
// gpuproof: block=32 grid=1
__global__ void fill(int *out) { out[threadIdx.x] = 0; }
#endif
