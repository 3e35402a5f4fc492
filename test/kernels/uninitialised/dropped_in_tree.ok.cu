// The correct twin of dropped_in_tree.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void dropped_in_tree(const float *in, float *out) {
  __shared__ float sums[128];
  int t = threadIdx.x;
  sums[t] = in[t];
  __syncthreads();
  for (int d = 32; d > 0; d /= 2) {
    float other = sums[t + d];
    __syncthreads();
    sums[t] += other;
    __syncthreads();
  }
  if (t == 0) *out = sums[0];
}
