// Two lanes name the same row of one store.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void spill(unsigned value) {
  __shared__ uint4 rows[8];
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" // expect-here
               :: "r"(unsigned(__cvta_generic_to_shared(rows + threadIdx.x / 2))), "r"(value));
}
