// The correct twin of partial_overwrite.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void partial_overwrite(int *out) {
  unsigned t = threadIdx.x;
  int slot[1] = {(int)t};
  ((char *)slot)[1] = 0;
  out[slot[0]] = t;
}
