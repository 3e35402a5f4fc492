// expect: bug race
// expect-message: the barrier on line 7 does not hold both threads
// gpuproof: block=64 grid=1
__global__ void reverse(int *out) {
  __shared__ int cell[64];
  cell[threadIdx.x] = threadIdx.x; // expect-here
  __syncwarp();
  out[threadIdx.x] = cell[63 - threadIdx.x]; // expect-here
}
