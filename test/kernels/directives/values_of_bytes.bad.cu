// A word is made of four elements, and is not in their range.
// expect: bug bounds
// gpuproof: block=1 grid=1
// gpuproof: values bin < 16
__global__ void count(const unsigned char *bin) {
  __shared__ int counts[16];
  counts[*(const unsigned *)bin] = 1; // expect-here
}
