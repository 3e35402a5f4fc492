// The first voter of a ballot is a lane of the warp, since a mask with a voter in it is not 0.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void leader(const int *in, int *out) {
  __shared__ int weight[32];
  weight[threadIdx.x] = in[32 + threadIdx.x];
  __syncwarp();
  unsigned votes = __ballot_sync(~0u, in[threadIdx.x] > 0);
  if (votes != 0) out[threadIdx.x] = weight[__ffs(votes) - 1];
}
