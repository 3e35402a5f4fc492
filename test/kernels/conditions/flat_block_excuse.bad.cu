// A block of one row would prove it, but the kernel is plainly meant for more.
// expect: bug race
// gpuproof: grid=1
__global__ void k(int *out) {
  __shared__ int tile[32][32];
  tile[threadIdx.y][threadIdx.x] = threadIdx.x; // expect-here
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // expect-here
}
