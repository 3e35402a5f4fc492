// A grid-stride loop writes every element.
// It stops one short.
// expect: bug coverage
// gpuproof: block=128 grid=any
// gpuproof: requires n >= 0
// gpuproof: extent out[n]
// gpuproof: covers out // expect-here
__global__ void fill(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n - 1; i += gridDim.x * blockDim.x) out[i] = i; // expect-here
}
