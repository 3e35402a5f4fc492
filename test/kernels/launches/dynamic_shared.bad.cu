// The size of shared memory is given in elements, not in bytes.
// expect: bug bounds
__global__ void reverse(float *data) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = data[threadIdx.x]; // expect-here
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

void run(float *data, int threads) { reverse<<<1, threads, threads>>>(data); }
