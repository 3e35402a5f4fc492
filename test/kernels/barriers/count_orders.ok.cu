// `__syncthreads_count` is a barrier.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void count(int *out) {
  __shared__ int cell[32];
  cell[threadIdx.x] = out[threadIdx.x];
  const int set = __syncthreads_count(int(threadIdx.x & 1));
  out[threadIdx.x] = cell[31 - threadIdx.x] + set;
}
