// The correct twin of allow_skip.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void allow_skip(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  if (t < 32)
    __syncthreads(); // gpuproof: allow divergence -- the rest leave
  if (t < 32)
    out[t] = tile[63 - t];
}
