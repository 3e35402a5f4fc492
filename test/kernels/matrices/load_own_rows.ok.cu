// A barrier of the warp lies between filling the rows and loading them.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void stage(const uint4 *in, uint4 *out) {
  __shared__ uint4 rows[32];
  rows[threadIdx.x] = in[threadIdx.x];
  __syncwarp();
  uint4 v;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "r"(unsigned(__cvta_generic_to_shared(rows + threadIdx.x))));
  out[threadIdx.x] = v;
}
