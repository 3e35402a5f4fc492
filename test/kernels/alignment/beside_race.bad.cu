// A race does not hide an access that would stop the kernel.
// expect: bug race
// expect: bug alignment
// gpuproof: block=32 grid=1
__global__ void stage(float *out) {
  extern __shared__ float room[];
  out[0] = threadIdx.x;                                   // expect-here
  ((float4 *)(room + 1))[threadIdx.x] = {1, 2, 3, out[1]}; // expect-here
}
