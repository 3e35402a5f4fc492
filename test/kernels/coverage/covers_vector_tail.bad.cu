// Vector stores write the bulk and scalar stores the tail.
// The tail is cut short.
// expect: bug coverage
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 0 && n <= 1000000 && gridDim.x * 256ll >= n
// gpuproof: extent out[n]
// gpuproof: covers out // expect-here
__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) reinterpret_cast<float4 *>(out)[i] = make_float4(0, 0, 0, 0); // expect-here
  if (i < n % 2) out[n / 4 * 4 + i] = 0; // expect-here
}
