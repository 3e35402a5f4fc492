// The last block size of the table is too large for the tile.
// expect: bug bounds
__global__ void stage(float *data) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x]; // expect-here
  data[threadIdx.x] = tile[threadIdx.x];
}

void launch(float *data, int threads) { stage<<<1, threads>>>(data); }

int main() {
  float *data;
  cudaMalloc(&data, 1024 * sizeof(float));
  const int sizes[] = {64, 128, 512};
  for (int threads : sizes)
    launch(data, threads);
}
