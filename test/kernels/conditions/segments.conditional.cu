// The sum of a start and the thread's index is unsigned, and wraps for a start near 2^31.
// expect: conditional
// expect-condition: sorted start
// expect-condition: nowrap out
// gpuproof: block=64 grid=8
__global__ void label(const int *start, int *out) {
  for (int i = start[blockIdx.x] + threadIdx.x; i < start[blockIdx.x + 1]; i += 64)
    out[i] = blockIdx.x;
}
