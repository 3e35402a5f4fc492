// The second round reads through the non-coherent cache what the first wrote.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void smooth(float *cells, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    float left;
    asm volatile("ld.global.nc.f32 %0, [%1];" : "=f"(left) : "l"(cells + (threadIdx.x + 31) % 32)); // expect-here
    __syncthreads();
    cells[threadIdx.x] = left; // expect-here
    __syncthreads();
  }
}
