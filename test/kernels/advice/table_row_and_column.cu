// A quotient and a remainder together keep all of an index.
// expect: unknown
// expect-message: this needs two elements of 'places' to name the same place
// gpuproof: block=32 grid=1
__global__ void transpose(int *out, const unsigned *places) {
  unsigned place = places[threadIdx.x];
  out[place % 3 * 65536 + place / 3] = threadIdx.x; // expect-here
}
