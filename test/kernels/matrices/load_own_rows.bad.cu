// Each lane fills the row that it names, but any lane may be the one that loads it.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void stage(const uint4 *in, uint4 *out) {
  __shared__ uint4 rows[32];
  rows[threadIdx.x] = in[threadIdx.x]; // expect-here
  uint4 v;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" // expect-here
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "r"(unsigned(__cvta_generic_to_shared(rows + threadIdx.x))));
  out[threadIdx.x] = v;
}
