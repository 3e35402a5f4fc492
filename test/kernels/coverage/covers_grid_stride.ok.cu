// A grid-stride loop writes every element.
// expect: proved
// gpuproof: block=128 grid=any
// gpuproof: requires n >= 0
// gpuproof: extent out[n]
// gpuproof: covers out
__global__ void fill(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = i;
}
