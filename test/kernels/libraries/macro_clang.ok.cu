// Clang takes the branch that has the barrier.
// expect: proved
// options: -- -U__NVCC__
// gpuproof: block=64 grid=1
__global__ void mirror(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
#if defined(__clang__) && defined(__CUDA__)
  __syncthreads();
#endif
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
