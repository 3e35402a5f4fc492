// Taking a private array of constants to be uniform would miss this fault.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void private_uniform(int n) {
  unsigned t = threadIdx.x;
  int a[2] = {0, 0};
  a[t & 1] = 1;
  if (a[0]) // expect-here
    __syncthreads(); // expect-here
}
