// An unsigned index may use all of its 32 bits.
// expect: proved
// expect-need: 'out' has at least 3000000064 elements
__global__ void clear(char *out, unsigned start) { out[start + threadIdx.x] = 0; }
void run(char *out) { clear<<<1, 64>>>(out, 3000000000u); }
