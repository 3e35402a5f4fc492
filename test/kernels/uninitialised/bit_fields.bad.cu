// Of two bit-fields in one word, the one that is read was never set.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
struct Flags {
  unsigned low : 5, high : 7;
};
__global__ void bit_fields(unsigned *out) {
  Flags flags; // expect-here
  flags.low = threadIdx.x;
  out[threadIdx.x] = flags.high; // expect-here
}
