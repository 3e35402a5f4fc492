// The host meets the precondition.
// expect: proved
// gpuproof: requires n % 4 == 0
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out) { fill<<<4, 256>>>(out, 1000); }
