// A bitonic sort of one block.
// expect: proved
// gpuproof: block=256 grid=any
__global__ void sort(int *data) {
  int *s = data + blockIdx.x * 256l;
  unsigned t = threadIdx.x;
  for (unsigned k = 2; k <= 256; k *= 2)
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned other = t ^ j;
      if (other > t && (s[t] > s[other]) == !(t & k)) {
        int old = s[t];
        s[t] = s[other];
        s[other] = old;
      }
      __syncthreads();
    }
}
