// The limit is one more than the tile holds.
// expect: bug bounds
// gpuproof: block=128
__global__ void first_tile(const float *in, float *out, unsigned long long count) {
  __shared__ float tile[64];
  int size = fminf(count, 65);
  if ((int)threadIdx.x < size) {
    tile[threadIdx.x] = in[threadIdx.x]; // expect-here
    out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
  }
}
