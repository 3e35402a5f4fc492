// The lanes with one label take the same branch, so each part shuffles by itself.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void parts(int *out, const int *in) {
  int value = in[threadIdx.x];
  unsigned part = __match_any_sync(~0u, value & 1);
  if (value & 1)
    value = __reduce_add_sync(part, value);
  __syncwarp();
  out[threadIdx.x] = value;
}
