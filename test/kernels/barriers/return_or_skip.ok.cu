// The correct twin of return_or_skip.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void return_or_skip(int *out) {
  int t = threadIdx.x;
  if (t >= 48) return;
  if (t < 48) {
    out[t] = __syncthreads_count(t % 2);
  }
}
