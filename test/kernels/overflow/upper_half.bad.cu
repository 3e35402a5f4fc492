// Twice that start does not fit.
// expect: bug overflow
__global__ void clear(char *out, unsigned start) { out[2 * start + threadIdx.x] = 0; } // expect-here
void run(char *out) { clear<<<1, 64>>>(out, 3000000000u); }
