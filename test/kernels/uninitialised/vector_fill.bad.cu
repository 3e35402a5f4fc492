// Vector stores fill only three quarters of the tile.
// expect: bug uninitialised
// gpuproof: block=64 grid=1
__global__ void vector_fill(const float4 *in, float *out) {
  __shared__ __align__(16) float tile[256];
  if (threadIdx.x < 48) reinterpret_cast<float4 *>(tile)[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int j = 0; j < 4; ++j) out[j * 64 + threadIdx.x] = tile[j * 64 + threadIdx.x]; // expect-here
}
