// Lanes with one label take different branches.
// expect: bug divergence
// gpuproof: block=64 grid=1
__global__ void parts(int *out, const int *in) {
  int value = in[threadIdx.x];
  unsigned part = __match_any_sync(~0u, value & 1);
  if (value & 2) // expect-here
    value = __reduce_add_sync(part, value); // expect-here
  __syncwarp(); // expect-here
  out[threadIdx.x] = value;
}
