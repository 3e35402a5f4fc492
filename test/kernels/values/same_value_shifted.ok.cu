// The correct twin of same_value_shifted.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void same_value_shifted(int *out) {
  unsigned t = threadIdx.x;
  int2 v = make_int2(0, 0);
  out[t] = v.x;
  out[t + 1] = v.y;
}
