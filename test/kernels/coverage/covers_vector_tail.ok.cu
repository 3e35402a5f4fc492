// Vector stores write the bulk and scalar stores the tail.
// expect: proved
// gpuproof: block=64 grid=any
// gpuproof: requires n >= 0 && n <= 1000000 && gridDim.x * 256ll >= n
// gpuproof: extent out[n]
// gpuproof: covers out
__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n / 4) reinterpret_cast<float4 *>(out)[i] = make_float4(0, 0, 0, 0);
  if (i < n % 4) out[n / 4 * 4 + i] = 0;
}
