// Forgetting that an inner loop ends later in some threads would miss this fault.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void inner_trip_count(const int *in, int n) {
  unsigned t = threadIdx.x;
  int j = 0;
  for (int i = 0; i < n; i++) {
    if (j < 5) // expect-here
      __syncthreads(); // expect-here
    for (j = 0; j < 8 && in[t + j] != 0; j++) {
    }
  }
}
