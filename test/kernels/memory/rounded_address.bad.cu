// The array is too short, however its address is rounded.
// expect: bug bounds
// gpuproof: block=64 grid=1
__global__ void reverse(float *out) {
  __shared__ char arena[240];
  float *tile = (float *)(((size_t)arena + 15) & ~size_t(15));
  tile[threadIdx.x] = 1; // expect-here
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
