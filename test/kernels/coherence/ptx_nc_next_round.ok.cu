// Ordinary loads see what the last round wrote.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void smooth(float *cells, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    float left;
    asm volatile("ld.global.ca.f32 %0, [%1];" : "=f"(left) : "l"(cells + (threadIdx.x + 31) % 32));
    __syncthreads();
    cells[threadIdx.x] = left;
    __syncthreads();
  }
}
