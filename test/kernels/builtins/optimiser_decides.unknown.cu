// Whether an argument counts as a constant depends on the optimiser, so both arms matter.
// expect: unknown
// expect-message: a race on 'out': it rests on the result of a built-in function
// gpuproof: block=64 grid=1
__device__ unsigned slot(unsigned stride) {
  return __builtin_constant_p(stride) ? 0 : threadIdx.x * stride;
}
__global__ void optimiser_decides(unsigned *out) { out[slot(2)] = threadIdx.x; } // expect-here
