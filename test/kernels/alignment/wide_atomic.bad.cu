// A counter of 64 bits among words of 32.
// expect: bug alignment
// gpuproof: block=64 grid=1
__global__ void count(unsigned *header) {
  atomicAdd((unsigned long long *)(header + 1), 1ull); // expect-here
}
