// The tickets past the end of a full bucket all name its last slot.
// expect: bug race
// gpuproof: block=1024 grid=1
__global__ void scatter(int *out, unsigned *counts, const unsigned *keys) {
  unsigned bucket = keys[threadIdx.x] % 16;
  out[bucket * 70000 + min(atomicAdd(&counts[bucket], 100), 69999u)] = threadIdx.x; // expect-here
}
