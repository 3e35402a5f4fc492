// A launch that a precondition rules out is overridden, and no error.
// expect: proved
// gpuproof: requires blockDim.x <= 256
__global__ void stage(float *data, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x] * n;
}

void run(float *data) { stage<<<1, 512>>>(data, 1); }
