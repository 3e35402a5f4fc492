// The write comes later in the text, but a named barrier puts it first.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void hand_over(int *data, int *out) {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");
    out[threadIdx.x] = __ldg(data + threadIdx.x); // expect-here
  } else {
    data[threadIdx.x - 32] = 1; // expect-here
    asm volatile("bar.arrive 1, 64;");
  }
}
