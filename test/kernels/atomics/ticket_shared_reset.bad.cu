// A shared counter is reset for each round.
// No barrier follows the reset.
// expect: bug race
// gpuproof: block=64 grid=any
__global__ void rounds(const int *in, int *out, int n) {
  __shared__ int count, queue[64];
  int t = threadIdx.x, sum = 0;
  for (int r = 0; r < n; ++r) {
    if (t == 0) count = 0; // expect-here
    int v = in[r * 64 + t];
    if (v > 0) queue[atomicAdd(&count, 1)] = v; // expect-here
    __syncthreads();
    if (t < count) sum += queue[t];
    __syncthreads();
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
