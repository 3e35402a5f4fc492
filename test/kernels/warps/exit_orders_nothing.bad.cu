// The writers exit without calling the barrier, so it does not order them.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void pass(int *out) {
  __shared__ int s[16];
  if (threadIdx.x < 16) {
    s[threadIdx.x] = threadIdx.x; // expect-here
  } else {
    __syncwarp();
    out[threadIdx.x] = s[threadIdx.x - 16]; // expect-here
  }
}
