// The two results differ on some devices, so the threads may not write the same value.
// expect: unknown
// expect-message: a race on 'out': it rests on floating-point arithmetic
// gpuproof: block=64 grid=1
__global__ void fast_sine_differs(float *out, float x) {
  out[0] = threadIdx.x == 0 ? __sinf(x) : sinf(x); // expect-here
}
