// However a large count is rounded, `fminf` takes the length of the tile.
// expect: proved
// gpuproof: block=128
__global__ void first_tile(const float *in, float *out, unsigned long long count) {
  __shared__ float tile[64];
  int size = fminf(count, 64);
  if ((int)threadIdx.x < size) {
    tile[threadIdx.x] = in[threadIdx.x];
    out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
  }
}
