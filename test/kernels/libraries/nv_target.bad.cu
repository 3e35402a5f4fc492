// The branch for this target has no barrier.
// expect: bug race
// options: --arch sm_90a
#include <nv/target>

void onHost();

// gpuproof: block=64 grid=1
__global__ void mirror(int *out) {
  __shared__ int tile[64];
  NV_IF_TARGET(NV_IS_HOST, (onHost();), tile[threadIdx.x] = threadIdx.x;) // expect-here
  NV_DISPATCH_TARGET(NV_HAS_FEATURE_SM_90a, (), NV_PROVIDES_SM_80, (int a, b; __syncthreads();))
  NV_IF_TARGET(NV_IS_DEVICE, (out[threadIdx.x] = tile[63 - threadIdx.x];)) // expect-here
}
