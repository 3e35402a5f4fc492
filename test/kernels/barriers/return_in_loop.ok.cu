// The correct twin of return_in_loop.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void return_in_loop(int *out) {
  int t = threadIdx.x;
  for (int k = 0;; ++k) {
    __syncthreads();
    if (k == t) {
      out[t] = k;
      return;
    }
  }
}
