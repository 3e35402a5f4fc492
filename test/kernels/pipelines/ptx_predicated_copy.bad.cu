// The guard lets one row too many through.
// expect: bug bounds
// gpuproof: block=32 grid=1
// gpuproof: requires rows >= 0 && rows <= 8
// gpuproof: extent in[rows * 32]
__global__ void fetch(const float4 *in, float4 *out, int rows) {
  __shared__ float4 tile[8][32];
  unsigned to;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }"
      : "=r"(to)
      : "l"(&tile[0][threadIdx.x]));
  for (int row = 0; row < 8; ++row, to += sizeof(tile[0]))
    asm volatile("{\n .reg .pred p;\n setp.le.s32 p, %2, %3; // in range\n" // expect-here
                 " @p cp.async.cg.shared.global.L2::128B [%0], [%1], 16;\n}" ::"r"(to),
                 "l"(in + row * 32 + threadIdx.x), "r"(row), "r"(rows));
  asm volatile("cp.async.wait_all;");
  if (rows > 0)
    out[threadIdx.x] = tile[0][threadIdx.x];
}
