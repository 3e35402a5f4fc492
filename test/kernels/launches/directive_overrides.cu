// A directive overrides the host's block.
// expect: bug bounds
// gpuproof: block=512
__global__ void stage(float *data, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x]; // expect-here
  data[threadIdx.x] = tile[threadIdx.x] * n;
}

void run(float *data) { stage<<<1, 256>>>(data, 1); }
