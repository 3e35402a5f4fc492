// The arrival that a round waits for is made in the next iteration, after the block's barrier.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void late(int steps) {
  for (int step = 0; step <= steps; ++step) {
    __syncthreads(); // expect-here
    if (threadIdx.x < 32 && step > 0)
      asm volatile("bar.arrive 1, 64;");
    if (threadIdx.x >= 32 && step < steps)
      asm volatile("bar.sync 1, 64;"); // expect-here
  }
}
