// The upper half of a tree reduction holds garbage, which its first step takes in.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
__global__ void dropped_in_tree(const float *in, float *out) {
  __shared__ float sums[128];
  int t = threadIdx.x;
  sums[t] = in[t];
  __syncthreads();
  for (int d = 64; d > 0; d /= 2) {
    float other = sums[t + d]; // expect-here
    __syncthreads();
    sums[t] += other;
    __syncthreads();
  }
  if (t == 0) *out = sums[0]; // expect-here
}
