// With `.aligned`, the whole block must come to one instruction.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void handover(int *out) {
  if (threadIdx.x < 32) { // expect-here
    out[threadIdx.x] = 1;
    asm volatile("barrier.sync.aligned 0;"); // expect-here
  } else {
    asm volatile("barrier.sync.aligned 0;"); // expect-here
  }
}
