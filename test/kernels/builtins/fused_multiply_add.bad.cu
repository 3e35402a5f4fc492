// The product is not a float, so the difference depends on whether the compiler fuses the two.
// expect: unknown
// expect-message: a race on 'out': it rests on floating-point arithmetic
// gpuproof: block=64 grid=1
// gpuproof: requires n == 4097
__global__ void fused(unsigned *out, int n) {
  int rest = (float)n * (float)n - 16785408.0f;
  out[rest == 0 ? threadIdx.x : 0] = threadIdx.x; // expect-here
}
