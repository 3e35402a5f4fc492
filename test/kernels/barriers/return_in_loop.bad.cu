// Threads leave a loop with a barrier one by one, and go on after it.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void return_in_loop(int *out) {
  int t = threadIdx.x;
  for (int k = 0;; ++k) {
    __syncthreads(); // expect-here
    if (k == t) { // expect-here
      break;
    }
  }
  out[t] = 1;
}
