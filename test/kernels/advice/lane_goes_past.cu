// expect: bug divergence
// expect-message: not all lanes of the mask 0xffffffff reach this shuffle together
// expect-message: goes on to here without making the call
// gpuproof: block=32 grid=1
__global__ void pairs(int *out, int n) {
  int value = threadIdx.x;
  if (threadIdx.x < n) // expect-here
    value += __shfl_xor_sync(0xffffffff, value, 1); // expect-here
  out[threadIdx.x] = value; // expect-here
}
