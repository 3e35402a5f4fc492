// The hash overflows in the third block, which is no large launch.
// expect: bug race
// gpuproof: block=64
__global__ void mirror(float *out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  __shared__ float tile[64];
  tile[threadIdx.x] = threadIdx.x; // expect-here
  if ((blockIdx.x * 0x61C88647u) >> 31 == 0)
    __syncthreads();
  out[block * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // expect-here
}
