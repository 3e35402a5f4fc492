// expect: proved
__global__ void stage(float *data) {
  __shared__ float tile[320];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  float *data;
  cudaMalloc(&data, 1024 * sizeof(float));
  for (int threads = 32; threads <= 320; threads += 32)
    stage<<<1, threads>>>(data);
}
