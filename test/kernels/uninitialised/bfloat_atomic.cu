// An addition that is not computed still takes its operand to global memory.
// expect: unknown
// expect-message: uninitialised value
// gpuproof: block=32 grid=1
#include <cuda_bf16.h>
__global__ void bfloat_atomic(__nv_bfloat16 *total) {
  __shared__ __nv_bfloat16 tile[32];
  atomicAdd(total, tile[threadIdx.x]); // expect-here
}
