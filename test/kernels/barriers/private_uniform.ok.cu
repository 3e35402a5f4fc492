// The correct twin of private_uniform.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void private_uniform(int n) {
  unsigned t = threadIdx.x;
  int a[2] = {0, 0};
  a[n & 1] = 1;
  if (a[0])
    __syncthreads();
}
