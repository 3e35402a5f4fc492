// Only the first register of the accumulator is cleared.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__global__ void ptx_accumulator(const uint4 *in, unsigned *out) {
  const uint4 v = in[threadIdx.x];
  unsigned low = 0, high; // expect-here
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
               : "+r"(low), "+r"(high)
               : "r"(v.x), "r"(v.y), "r"(v.z));
  out[threadIdx.x] = low;
  out[threadIdx.x + 32] = high; // expect-here
}
