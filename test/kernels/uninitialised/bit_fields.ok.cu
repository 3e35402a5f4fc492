// The correct twin of bit_fields.bad.cu.
// expect: proved
// gpuproof: block=32 grid=1
struct Flags {
  unsigned low : 5, high : 7;
};
__global__ void bit_fields(unsigned *out) {
  Flags flags;
  flags.low = threadIdx.x;
  out[threadIdx.x] = flags.low;
}
