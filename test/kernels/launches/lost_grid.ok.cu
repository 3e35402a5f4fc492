// The buffer holds all items, whatever the number of multiprocessors is.
// expect: proved
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

int main() {
  int blocks;
  cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
  float *x;
  cudaMalloc(&x, 200 * sizeof(float));
  fill<<<blocks, 256>>>(x, 200);
}
