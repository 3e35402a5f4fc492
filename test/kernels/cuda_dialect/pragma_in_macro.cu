// NVCC takes a macro that expands to a pragma, as CUTLASS's are.
// expect: proved
// gpuproof: block=32 grid=1
#define UNROLL #pragma unroll
#define NO_UNROLL #pragma unroll 1
__global__ void fill(int *out) {
  UNROLL
  for (int i = 0; i < 4; ++i) {
    NO_UNROLL
    for (int j = 0; j < 2; ++j) out[8 * threadIdx.x + 2 * i + j] = i;
  }
}
