// Threads that skip a barrier in a branch have not returned before it.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void return_or_skip(int *out) {
  int t = threadIdx.x;
  if (t >= 48) return;
  if (t < 32) { // expect-here
    out[t] = __syncthreads_count(t % 2); // expect-here
  }
}
