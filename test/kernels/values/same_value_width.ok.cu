// The correct twin of same_value_width.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void same_value_width(int *out) {
  unsigned t = threadIdx.x;
  if (t == 0)
    out[0] = 0;
  else
    ((char *)out)[1] = 0;
}
