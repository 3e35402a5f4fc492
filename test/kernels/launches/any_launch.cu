// The host's launch is safe, but not every launch is.
// expect: conditional
// expect-condition: requires blockDim.x <= 256
// options: --any-launch
__global__ void stage(float *data, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x] * n;
}

void run(float *data) { stage<<<1, 256>>>(data, 1); }
