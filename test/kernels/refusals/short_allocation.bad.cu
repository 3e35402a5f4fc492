// The allocation counts elements, where it should count bytes.
// expect: bug launch
// expect-message: passes 1024 bytes as 'out', where its extent asks for 4096
// gpuproof: extent out[1024] // expect-here
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

int main() {
  float *out;
  cudaMalloc(&out, 1024);
  fill<<<4, 256>>>(out, 200); // expect-here
}
