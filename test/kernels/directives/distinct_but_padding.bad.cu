// All padding goes to a spare slot, so it collides there.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: distinct slots != -1
__global__ void store(const int *slots, int *out) {
  out[slots[threadIdx.x] + 1] = threadIdx.x; // expect-here
}
