// The range is that of the elements at launch, and says nothing of what the kernel stores.
// expect: bug bounds
// gpuproof: block=1 grid=1
// gpuproof: values 0 <= bin < 16
__global__ void count(int *bin) {
  __shared__ int counts[16];
  bin[0] = bin[1] + 1;
  counts[bin[0]] = 1; // expect-here
}
