// A block size that the host learns at run time is left for a condition.
// expect: conditional
// expect-condition: requires blockDim.x <= 256
__global__ void stage(float *data, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x] * n;
}

int chooseThreads();
void run(float *data) { stage<<<1, chooseThreads()>>>(data, 1); }
