// An option overrides the host's block.
// expect: proved
// options: --block 64
__global__ void stage(float *data, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x] * n;
}

void run(float *data) { stage<<<1, 512>>>(data, 1); }
