// Taking a value whose race is allowed to be uniform would miss this fault.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void allow_feeds(int n) {
  unsigned t = threadIdx.x;
  __shared__ int flag;
  flag = t; // gpuproof: allow race -- any writer may win
  if (flag) // expect-here
    __syncthreads(); // expect-here
}
