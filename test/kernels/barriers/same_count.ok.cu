// The correct twin of same_count.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void same_count(int n) {
  unsigned t = threadIdx.x;
  for (int i = 0; i < 2; i++)
    if (i == (n & 1))
      __syncthreads();
}
