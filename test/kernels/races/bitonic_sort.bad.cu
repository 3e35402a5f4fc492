// A bitonic sort of one block.
// Both partners exchange.
// expect: bug race
// gpuproof: block=256 grid=any
__global__ void sort(int *data) {
  int *s = data + blockIdx.x * 256l;
  unsigned t = threadIdx.x;
  for (unsigned k = 2; k <= 256; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned other = t ^ j;
      if ((s[t] > s[other]) == !(t & k)) { // expect-here
        int old = s[t];
        s[t] = s[other];
        s[other] = old; // expect-here
      }
      __syncthreads();
    }
}
