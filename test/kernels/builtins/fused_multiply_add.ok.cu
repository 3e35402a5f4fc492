// The product is a float, so the difference is 0 whether or not the compiler fuses the two.
// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: requires n == 4095
__global__ void fused(unsigned *out, int n) {
  int rest = (float)n * (float)n - 16769025.0f;
  out[rest == 0 ? threadIdx.x : 0] = threadIdx.x;
}
