// A lane reads in its last iteration, and is not at the barrier before its neighbour's next write.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void swap(const int *in, int *out, int n) {
  __shared__ int s[32];
  s[threadIdx.x] = 0;
  __syncwarp();
  for (int i = threadIdx.x; i < n; i += 32) {
    __syncwarp();
    s[threadIdx.x] = in[i]; // expect-here
    __syncwarp();
    out[i] = s[threadIdx.x ^ 1]; // expect-here
  }
}
