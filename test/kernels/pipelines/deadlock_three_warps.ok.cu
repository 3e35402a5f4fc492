// Three warps pass a signal round a ring, and the first starts it.
// expect: proved
// gpuproof: block=96 grid=1
__global__ void ring(int *out) {
  if (threadIdx.x < 32) {
    asm volatile("bar.arrive 2, 64;");
    asm volatile("bar.sync 1, 64;");
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 2, 64;");
    asm volatile("bar.arrive 3, 64;");
  } else {
    asm volatile("bar.sync 3, 64;");
    asm volatile("bar.arrive 1, 64;");
  }
  out[threadIdx.x] = 1;
}
