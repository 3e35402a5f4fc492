// Shared memory has an element for each thread, whatever their number.
// expect: proved
__global__ void reverse(float *data) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

void run(float *data, int threads) { reverse<<<1, threads, threads * sizeof(float)>>>(data); }
