// One case launches the instance of another.
// expect: bug bounds
template <int Size> __global__ void stage(float *data) {
  __shared__ float tile[Size];
  tile[threadIdx.x] = data[threadIdx.x]; // expect-here
  data[threadIdx.x] = tile[threadIdx.x];
}

void run(float *data, int threads) {
  switch (threads) {
  case 64:
    stage<64><<<1, threads>>>(data);
    break;
  case 128:
    stage<64><<<1, threads>>>(data);
    break;
  }
}
