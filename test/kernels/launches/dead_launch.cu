// The launch with too large a block cannot be reached.
// expect: proved
__global__ void stage(float *data, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x] * n;
}

void run(float *data, int n) {
  if (n > 10 && n < 5)
    stage<<<1, 512>>>(data, n);
  stage<<<1, 256>>>(data, n);
}
