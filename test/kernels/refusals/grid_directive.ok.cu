// The directive and the host agree.
// expect: proved
// gpuproof: grid=4
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out, int n) { fill<<<4, 256>>>(out, n); }
