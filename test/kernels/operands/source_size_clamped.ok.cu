// The source size is clamped at both ends.
// expect: proved
// gpuproof: block=32 grid=1
#include <cuda_pipeline.h>
__global__ void tail(const float4 *in, unsigned short count) {
  __shared__ float4 tile[32];
  const int left = min(16, count - 16 * int(threadIdx.x));
  __pipeline_memcpy_async(tile + threadIdx.x, in + threadIdx.x, 16, 16 - max(left, 0));
  __pipeline_commit();
  __pipeline_wait_prior(0);
}
