// The lanes that exit write nothing which the others read.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void pass(int *out, int steps) {
  __shared__ int s[32];
  s[threadIdx.x] = threadIdx.x;
  if (threadIdx.x < 16)
    return;
  for (int step = 0; step < steps; ++step) {
    __syncwarp();
    const int v = s[threadIdx.x ^ 1];
    __syncwarp();
    s[threadIdx.x] = v + 1;
  }
  out[threadIdx.x] = s[threadIdx.x];
}
