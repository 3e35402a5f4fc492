// The race needs a mode that the program may never pass.
// expect: unknown
// expect-message: this needs a particular value of 'mode'
int configuredMode();

__global__ void mark(int *out, int mode) {
  out[mode == 7 ? 0 : threadIdx.x] = threadIdx.x; // expect-here
}

void run(int *out) { mark<<<1, 64>>>(out, configuredMode()); }
