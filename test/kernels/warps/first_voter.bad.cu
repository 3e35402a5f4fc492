// With no voter, the first voter is lane -1.
// expect: bug bounds
// gpuproof: block=32 grid=1
__global__ void leader(const int *in, int *out) {
  __shared__ int weight[32];
  weight[threadIdx.x] = in[32 + threadIdx.x];
  __syncwarp();
  unsigned votes = __ballot_sync(~0u, in[threadIdx.x] > 0);
  out[threadIdx.x] = weight[__ffs(votes) - 1]; // expect-here
}
