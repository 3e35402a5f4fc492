// The block's size comes first.
// expect: bug launch
// expect-message: a block has 4096 threads, where the limit is 1024
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out) {
  const int n = 1 << 20, threads = 256, blocks = n / threads;
  fill<<<threads, blocks>>>(out, n); // expect-here
}
