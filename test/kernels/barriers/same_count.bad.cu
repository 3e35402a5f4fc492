// Counting barriers instead of comparing their iterations would miss this fault.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void same_count(int n) {
  unsigned t = threadIdx.x;
  for (int i = 0; i < 2; i++)
    if (i == (t & 1)) // expect-here
      __syncthreads(); // expect-here
}
