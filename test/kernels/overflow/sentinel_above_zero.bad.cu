// `skip` is no size, and the test is there for its largest value.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void mirror(float *out, unsigned skip) {
  __shared__ float tile[64];
  tile[threadIdx.x] = threadIdx.x; // expect-here
  if (skip + 1 > 0)
    __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x]; // expect-here
}
