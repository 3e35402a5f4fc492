// `skip` is no size, so its largest value is one that a caller may well pass.
// expect: bug race
// gpuproof: block=64
__global__ void mirror(float *out, unsigned skip) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  __shared__ float tile[64];
  tile[threadIdx.x] = threadIdx.x; // expect-here
  if (skip + 1 != 0)
    __syncthreads();
  out[block * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // expect-here
}
