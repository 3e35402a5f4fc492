// The user has spoken of `pitch`, so no condition on it excuses the race.
// expect: bug race
// gpuproof: block=64 grid=4
// gpuproof: requires pitch >= 32 && rows >= 1
__global__ void fill(int *out, int pitch, int rows) {
  out[blockIdx.x * pitch + threadIdx.x] = blockIdx.x + rows; // expect-here
}
