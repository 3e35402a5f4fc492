// expect: bug divergence
// expect-message: deadlock: this named barrier is never complete
// expect-message: waits for 32 more threads
// gpuproof: block=64 grid=1
__global__ void meet() {
  asm volatile("bar.sync 1, 96;" ::: "memory"); // expect-here
}
