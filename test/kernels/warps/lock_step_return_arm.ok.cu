// Lanes that break out of the loop join the lane that skips it.
// options: --warp-sync 32
// expect: proved
// gpuproof: block=8 grid=1
__global__ void peek(int n, int *out) {
  __shared__ int s[8];
  s[threadIdx.x] = 1;
  __syncthreads();
  for (int i = threadIdx.x; i != 0; i--) {
    if (n) {
      out[threadIdx.x] = s[0];
      break;
    }
  }
  s[0] = 0;
}
