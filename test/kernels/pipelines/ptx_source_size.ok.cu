// A copy reads only as much of its source as it is told to.
// expect: proved
// gpuproof: block=32 grid=1
// gpuproof: extent in[126]
__global__ void fetch(const float *in) {
  __shared__ float4 tile[32];
  const unsigned to = __cvta_generic_to_shared(tile) + 16 * threadIdx.x;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(to),
               "l"(in + 4 * threadIdx.x), "r"(threadIdx.x == 31 ? 8 : 16));
}
