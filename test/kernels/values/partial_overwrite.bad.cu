// Forwarding a store past a narrower one would miss this fault.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void partial_overwrite(int *out) {
  unsigned t = threadIdx.x;
  int slot[1] = {(int)t};
  ((char *)slot)[0] = 0;
  out[slot[0]] = t; // expect-here
}
