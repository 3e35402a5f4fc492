// Each case launches the instance that fits its block.
// expect: proved
template <int Size> __global__ void stage(float *data) {
  __shared__ float tile[Size];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x];
}

void run(float *data, int threads) {
  switch (threads) {
  case 64:
    stage<64><<<1, threads>>>(data);
    break;
  case 128:
    stage<128><<<1, threads>>>(data);
    break;
  }
}
