// What is masked is a key, and keys collide even if they all differ.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void insert(const unsigned *keys, unsigned *table) {
  table[keys[threadIdx.x] & 1023] = threadIdx.x; // expect-here
}
