// The host passes what the precondition rules out.
// expect: bug launch
// expect-message: with n = 1001
// gpuproof: requires n % 4 == 0 // expect-here
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

void run(float *out) { fill<<<4, 256>>>(out, 1001); } // expect-here
