// The size lacks its `sizeof`, whatever the number of multiprocessors is.
// expect: bug bounds
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i; // expect-here
}

int main() {
  int blocks;
  cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
  float *x;
  cudaMalloc(&x, 200);
  fill<<<blocks, 256>>>(x, 200);
}
