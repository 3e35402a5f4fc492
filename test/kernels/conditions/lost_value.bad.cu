// The race shows whatever the value that was not read.
// expect: bug race
int configuredOffset();

__global__ void mark(int *out, int offset) {
  out[offset + threadIdx.x / 2] = threadIdx.x; // expect-here
}

void run(int *out) { mark<<<1, 64>>>(out, configuredOffset()); }
