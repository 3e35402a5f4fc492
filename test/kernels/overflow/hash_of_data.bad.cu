// The product does not overflow on zeros, but does on any key that gets so far.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void hash_data(int *out, const int *in) {
  unsigned t = threadIdx.x;
  int key = in[t];
  if (key == 0) return;
  int h = key * 0x5bd1e995;
  if (key > 1) out[h & 1023] = t; // expect-here
}
