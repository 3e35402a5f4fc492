// A named barrier puts the read-only load before a write that is earlier in the text.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void hand_over(int *data, int *out) {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");
    data[threadIdx.x] = 1;
  } else {
    out[threadIdx.x] = __ldg(data + threadIdx.x - 32);
    asm volatile("bar.arrive 1, 64;");
  }
}
