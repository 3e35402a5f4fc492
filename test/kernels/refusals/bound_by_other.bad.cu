// The capacity that bounds the count is too large for a block.
// expect: bug launch
__global__ void clear(float *out) { out[threadIdx.x] = 0; }

void run(float *out, int n, int capacity) {
  if (n < 1 || n > 4096 || n > capacity || capacity > 2000)
    return;
  clear<<<1, n>>>(out); // expect-here
}
