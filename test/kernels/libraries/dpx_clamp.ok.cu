// A DPX instruction clamps an index at both ends.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void lookup(const int *in, int *out) {
  const int table[16] = {1};
  out[threadIdx.x] = table[__viaddmin_s32_relu(in[threadIdx.x], -4, 15)];
}
