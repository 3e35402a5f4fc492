// Each thread walks down the diagonal of a packed triangle of its own.
// expect: proved
// gpuproof: block=32 grid=1
// gpuproof: requires n <= 100
// gpuproof: extent out[32 * 5050]
__global__ void diagonal(float *out, int n) {
  float *place = out + threadIdx.x * 5050;
  for (int i = 0; i < n; ++i) {
    *place = threadIdx.x;
    place += i + 2;
  }
}
