// The correct twin of inner_trip_count.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void inner_trip_count(const int *in, int n) {
  unsigned t = threadIdx.x;
  int j = 0;
  for (int i = 0; i < n; i++) {
    if (j < 5)
      __syncthreads();
    for (j = 0; j < 8 && in[i + j] != 0; j++) {
    }
  }
}
