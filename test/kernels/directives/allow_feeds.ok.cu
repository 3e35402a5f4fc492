// The correct twin of allow_feeds.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void allow_feeds(int n) {
  unsigned t = threadIdx.x;
  __shared__ int flag;
  flag = t; // gpuproof: allow race -- any writer may win
  if (n)
    __syncthreads();
}
