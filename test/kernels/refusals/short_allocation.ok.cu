// The allocation is as large as the extent.
// expect: proved
// gpuproof: extent out[1024]
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

int main() {
  float *out;
  cudaMalloc(&out, 1024 * sizeof(float));
  fill<<<4, 256>>>(out, 200);
}
