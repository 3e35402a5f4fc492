// The directive and the host disagree.
// expect: bug launch
// expect-message: the grid has 8 blocks along x, where it says 4
// gpuproof: grid=4
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) { fill<<<8, 256>>>(out, n); } // expect-here
