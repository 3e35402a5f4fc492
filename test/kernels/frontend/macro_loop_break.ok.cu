// expect: proved
// The barrier is in the same macro as the loop, but after it.
#define SEARCH(t) for (int i = 0; i < 4; ++i) { if (i == t) { break; } } __syncthreads();
// gpuproof: block=4 grid=1
__global__ void k() {
  SEARCH(threadIdx.x)
}
