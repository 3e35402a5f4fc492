// These launches are merged into one. A condition must not rule out the one that is wrong.
// expect: bug bounds
__global__ void stage(float *data) {
  __shared__ float tile[288];
  tile[threadIdx.x] = data[threadIdx.x]; // expect-here
  data[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  float *data;
  cudaMalloc(&data, 1024 * sizeof(float));
  for (int threads = 32; threads <= 320; threads += 32)
    stage<<<1, threads>>>(data);
}
