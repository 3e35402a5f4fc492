// The count is bounded only by way of another argument.
// expect: proved
__global__ void clear(float *out) { out[threadIdx.x] = 0; }

void run(float *out, int n, int capacity) {
  if (n < 1 || n > 4096 || n > capacity || capacity > 1024)
    return;
  clear<<<1, n>>>(out);
}
