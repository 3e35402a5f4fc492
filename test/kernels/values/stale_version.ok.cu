// The correct twin of stale_version.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void stale_version(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  __syncthreads();
  out[tile[t]] = t;
}
