// The barrier does not order what a thread wrote before it returned.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void returned_writer(int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = t; // expect-here
  if (t >= 32) return;
  __syncthreads();
  out[t] = tile[63 - t]; // expect-here
}
