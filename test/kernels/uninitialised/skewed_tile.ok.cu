// The correct twin of skewed_tile.bad.cu.
// expect: proved
// gpuproof: block=16,16 grid=1
__global__ void skewed_tile(const float *in, float *out) {
  __shared__ float tile[20][21];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 400; i += 256) tile[i / 20][i % 20] = in[i];
  __syncthreads();
  out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.y + 4][threadIdx.x + 4];
}
